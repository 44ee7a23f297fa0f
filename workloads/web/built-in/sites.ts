import type { Layer } from "../../../harness/toolbox/layer.js";
import type { Mirror } from "../mirror/mirror.js";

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

export const BUILT_IN_SITES: readonly BuiltInSite[] = [];

export const SITE_GROUPS: readonly SiteGroup[] = [];
