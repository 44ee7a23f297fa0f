import type { Layer } from "../../../harness/toolbox/layer.js";
import type { Mirror } from "../mirror/mirror.js";
import { DOCUMENTATION_SITES } from "./documentation.js";
import { hashOfSources } from "./recipe.js";
import { buildSynthetic } from "./synthetic/build.js";
import { SHAPES } from "./synthetic/shapes.js";

export interface BuiltInSite {
  readonly name: string;
  readonly help: string;
  readonly synthetic: boolean;
  /** Must be built before `build` is called. */
  readonly layer?: Layer;
  /** On the wire, for estimates of time and disk. */
  readonly roughBytes: number;
  /** Changes whenever the built mirror would, and so names its cache folder. */
  recipe(): string;
  build(into: string): Mirror;
}

export interface SiteGroup {
  readonly name: string;
  readonly help: string;
  readonly members: readonly string[];
}

const SYNTHETIC_SITES: readonly BuiltInSite[] = SHAPES.map((shape) => ({
  name: shape.name,
  help: `synthetic: ${shape.objectCount} objects, ${(shape.wireBytes / 1e6).toFixed(1)} MB`,
  synthetic: true,
  roughBytes: shape.wireBytes,
  recipe: () => `${shape.name} ${hashOfSources(["built-in/synthetic", "mirror"])}`,
  build: (into) => buildSynthetic(shape, into),
}));

export const BUILT_IN_SITES: readonly BuiltInSite[] = [...DOCUMENTATION_SITES, ...SYNTHETIC_SITES];

export const SITE_GROUPS: readonly SiteGroup[] = [
  {
    name: "sample",
    help: "three real sites and two synthetic ones",
    // One has many small objects on many origins, the other a few large ones.
    members: [...DOCUMENTATION_SITES.map(({ name }) => name), "synthetic-site-023", "synthetic-site-025"],
  },
  {
    name: "synthetic-100",
    help: "100 synthetic sites, sized like the 100 of Zhang et al.",
    members: SYNTHETIC_SITES.map(({ name }) => name),
  },
];
