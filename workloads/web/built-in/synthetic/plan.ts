import { drawOrigins, type Origins } from "./origins.js";
import { type Random, seededRandom } from "./random.js";
import type { Shape } from "./shapes.js";
import { drawSizes } from "./sizes.js";

export type Kind = "document" | "stylesheet" | "script" | "image";
export type Encoding = "gzip" | "br";

/** What a parent needs to know to ask for an object. */
export interface Reference {
  readonly kind: Kind;
  readonly url: string;
}

export interface PlannedObject extends Reference {
  /** Each object but the page is the child of exactly one, so a load asks for it exactly once. */
  readonly children: readonly Reference[];
  readonly wireBytes: number;
  /** Absent for images. */
  readonly encoding?: Encoding;
  readonly cacheControl: string;
}

/** The page comes first. */
export type Plan = readonly [PlannedObject, ...PlannedObject[]];

interface Node extends Reference {
  readonly depth: number;
  readonly children: Node[];
}

const DEEPEST = 5;
const EXTENSIONS: Readonly<Record<Kind, string>> = {
  document: "html",
  stylesheet: "css",
  script: "js",
  image: "png",
};

/** The chance that an object is asked for by another than the page, and the kinds that can ask for it. */
const NESTING: Readonly<Record<Kind, { chance: number; parents: readonly Kind[] }>> = {
  document: { chance: 0, parents: [] },
  stylesheet: { chance: 0.3, parents: ["stylesheet"] },
  script: { chance: 0.6, parents: ["script", "document"] },
  image: { chance: 0.4, parents: ["script", "stylesheet", "document"] },
};

function drawKinds(count: number, random: Random): Kind[] {
  const scriptShare = 0.15 + 0.3 * random.uniform();
  const draw = (): Kind => {
    const at = random.uniform();
    if (at < 0.015) return "document";
    if (at < 0.095) return "stylesheet";
    return at < 0.095 + scriptShare ? "script" : "image";
  };
  const always: Kind[] = ["stylesheet", "script", "image"];
  return [...always, ...Array.from({ length: count - always.length }, draw)];
}

function drawTree(objectCount: number, origins: Origins, random: Random): Node[] {
  const page: Node = { kind: "document", url: `${origins.page}/`, depth: 0, children: [] };
  const nested: Node[] = [];
  const unused = new Set([...origins.firstParty.slice(1), ...origins.thirdParty]);
  const thirdPartyShare = 0.2 + 0.4 * random.uniform();
  const kinds = drawKinds(objectCount - 1, random);
  for (const [index, kind] of kinds.entries()) {
    const { chance, parents } = NESTING[kind];
    const candidates = nested.filter((node) => node.depth < DEEPEST && parents.includes(node.kind));
    const parent = candidates.length > 0 && random.uniform() < chance ? random.pick(candidates) : page;

    let origin =
      random.uniform() < thirdPartyShare
        ? random.pickSkewed(origins.thirdParty)
        : random.pick(origins.firstParty);
    if (random.uniform() * (kinds.length - index - 1) < unused.size) origin = [...unused][0] ?? origin;
    // A page's timing APIs cannot see into a frame of another origin.
    if (kind === "document") origin = origins.page;
    unused.delete(origin);

    const url = `${origin}/${kind}s/${random.below(2 ** 24).toString(36)}-${index + 1}.${EXTENSIONS[kind]}`;
    const node: Node = { kind, url, depth: parent.depth + 1, children: [] };
    parent.children.push(node);
    nested.push(node);
  }
  return [page, ...nested];
}

function drawCacheControl(kind: Kind, random: Random): string {
  const at = random.uniform();
  if (kind === "document") return at < 0.5 ? "no-cache" : "no-store";
  if (at < 0.45) return "public, max-age=31536000, immutable";
  if (at < 0.7) return "public, max-age=86400";
  return at < 0.9 ? "no-cache" : "no-store";
}

export function planSite(shape: Shape): Plan {
  const random = seededRandom(shape.name);
  const nodes = drawTree(shape.objectCount, drawOrigins(shape, random), random);
  const sizes = drawSizes(nodes, shape.wireBytes, random);
  const objects = nodes.map(
    ({ kind, url, children }, index): PlannedObject => ({
      kind,
      url,
      children: children.map((child) => ({ kind: child.kind, url: child.url })),
      wireBytes: sizes[index] as number,
      ...(kind === "image" ? {} : { encoding: random.pick<Encoding>(["gzip", "br"]) }),
      cacheControl: drawCacheControl(kind, random),
    }),
  );
  return objects as [PlannedObject, ...PlannedObject[]];
}
