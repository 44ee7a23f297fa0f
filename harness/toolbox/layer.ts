import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { packagePath } from "../package-root.js";
import { cachePath } from "./cache.js";

/** A whole Debian tree: its parent's files, shared by hard links, and what `docker/layers/NAME.*` adds. */
export interface Layer {
  readonly name: string;
  readonly title: string;
  /** Absent for the base alone. */
  readonly parent?: Layer;
  /** The recipe runs on a copy of this layer instead, and only what it puts in `/opt` is kept. */
  readonly builtWith?: Layer;
  /** Folders of this package that the recipe reads, beside its own files. */
  readonly sources?: readonly string[];
  /** Folders of which only Cargo's own files bear on what the recipe makes. */
  readonly manifests?: readonly string[];
  /** Roughly, beyond its parent. */
  readonly diskBytes: number;
}

export const baseLayer: Layer = {
  name: "base",
  title: "Debian 13 with curl, iperf3 and the network tools",
  diskBytes: 250e6,
};

export const compilersLayer: Layer = {
  name: "compilers",
  title: "C and Rust compilers",
  parent: baseLayer,
  diskBytes: 900e6,
};

/** Its `/opt/quicgap` is mounted in every other layer. */
export const nativeLayer: Layer = {
  name: "native",
  title: "quicgap's own measuring programs",
  parent: baseLayer,
  builtWith: compilersLayer,
  sources: ["native"],
  diskBytes: 20e6,
};

export const NATIVE_PREFIX = "/opt/quicgap";

function sourceFiles(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    // A folder with a lock file of its own is another workspace, and another layer's.
    const isForeign = entry.name === "target" || existsSync(join(path, "Cargo.lock"));
    if (entry.isDirectory()) return isForeign ? [] : sourceFiles(path);
    return /\.rs$|^Cargo\./.test(entry.name) ? [path] : [];
  });
}

function filesOf(folders: readonly string[] = []): string[] {
  return folders.flatMap((folder) => sourceFiles(packagePath(folder))).sort();
}

export function prerequisitesOf(layer: Layer): Layer[] {
  return [layer.parent, layer.builtWith].filter((other) => other !== undefined);
}

const hashes = new WeakMap<Layer, string>();

const adopted = new Map<string, string>();

/** By the layers' names, for a machine that has the layers and not their recipe. */
export function adoptRecipeHashes(byName: Readonly<Record<string, string>>): void {
  for (const [name, hash] of Object.entries(byName)) adopted.set(name, hash);
}

export function recipeHash(layer: Layer): string {
  const known = adopted.get(layer.name) ?? hashes.get(layer);
  if (known !== undefined) return known;
  const own = ["provision.sh", `layers/${layer.name}.sh`, `layers/${layer.name}.packages`];
  const files = [
    ...own.map((name) => packagePath("docker", name)).filter(existsSync),
    ...filesOf(layer.sources),
    ...filesOf(layer.manifests).filter((path) => !path.endsWith(".rs")),
  ];
  const recipe = [
    process.arch,
    prerequisitesOf(layer).map(recipeHash),
    files.map((path) => [relative(packagePath(), path), readFileSync(path, "utf8")]),
  ];
  const hash = createHash("sha256").update(JSON.stringify(recipe)).digest("hex").slice(0, 12);
  hashes.set(layer, hash);
  return hash;
}

/** A layer gets this name by a rename once it is whole, so a half-built one is never found here. */
export function layerPath(layer: Layer): string {
  return join(cachePath("layers"), `${layer.name}-${recipeHash(layer)}`);
}

export function isBuilt(layer: Layer): boolean {
  return existsSync(layerPath(layer));
}

/** What has to be built to get these layers, prerequisites first. */
export function missingLayers(
  layers: readonly Layer[],
  isThere: (layer: Layer) => boolean = isBuilt,
): Layer[] {
  const missing = layers.filter((layer) => !isThere(layer));
  return [...new Set(missing.flatMap((layer) => [...missingLayers(prerequisitesOf(layer), isThere), layer]))];
}
