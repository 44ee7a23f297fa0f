import { createReadStream, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { ExplainedError, InputError, MachineError, messageOf } from "../../errors.js";
import { outputOf, spawnLocal } from "../../process.js";
import type { Progress } from "../../progress.js";
import { roughBytes } from "../../rough.js";
import { cacheHome, cachePath, freeDiskBytes, makeCacheFolder, ownName, settle } from "../cache.js";
import { type Layer, layerPath } from "../layer.js";
import { withTar } from "./gnu-tar.js";
import { CHUNK_BYTES, damaged, type Inspected, inspectArchive } from "./inspect.js";
import { type FrozenLayer, type Manifest, makerOf } from "./manifest.js";
import { fingerprintOf } from "./tree.js";

/** "present": the cache has that very build. "unfit": this quicgap has another recipe for it, or none. */
export type Fate = "imported" | "replaced" | "present" | "unfit";

export interface Imported extends Inspected {
  readonly layers: readonly (FrozenLayer & { readonly fate: Fate })[];
}

export interface ImportOrder {
  readonly path: string;
  /** All that this quicgap has a recipe for. */
  readonly known: readonly Layer[];
  readonly mayReplace: boolean;
}

function placeOf({ folder }: FrozenLayer): string {
  return join(cachePath("layers"), folder);
}

function fateOf(layer: FrozenLayer, known: readonly Layer[]): Fate {
  if (!known.some((each) => basename(layerPath(each)) === layer.folder)) return "unfit";
  if (!existsSync(placeOf(layer))) return "imported";
  return fingerprintOf(placeOf(layer)) === layer.fingerprint ? "present" : "replaced";
}

export function namesWith(layers: Imported["layers"], fate: Fate): string {
  return layers.flatMap((layer) => (layer.fate === fate ? [layer.name] : [])).join(", ");
}

export function cureForUnfit(manifest: Manifest): string {
  return `They fit ${makerOf(manifest)}. To measure with those very programs, install that and import the file there.`;
}

function refuseUnwanted({ path, mayReplace }: ImportOrder, { manifest, layers }: Imported): void {
  if (layers.every(({ fate }) => fate === "unfit"))
    throw new InputError(
      `no layer of ${path} fits this quicgap's recipes: ${namesWith(layers, "unfit")}`,
      cureForUnfit(manifest),
    );
  if (!mayReplace && layers.some(({ fate }) => fate === "replaced"))
    throw new InputError(
      `${cacheHome()} has another build of ${namesWith(layers, "replaced")}, perhaps with other versions`,
      "Nothing was imported. Add --replace to discard those builds, or set QUICGAP_HOME to another folder to keep both.",
    );
}

function requireRoom(neededBytes: number): void {
  const freeBytes = freeDiskBytes(cacheHome());
  if (neededBytes > freeBytes)
    throw new MachineError(
      `the toolbox needs ${roughBytes(neededBytes)}, and ${cacheHome()} has ${roughBytes(freeBytes)} free`,
      "Free some space, or set QUICGAP_HOME to a folder on a larger disk.",
    );
}

/** Every layer, since one that is wanted may have its files as hard links to another's. */
async function unpack(path: string, folder: string, signal: AbortSignal): Promise<void> {
  await withTar(
    ["--extract", "-C", folder, "--no-same-owner", "--no-same-permissions", "--warning=no-timestamp"],
    (tar) =>
      pipeline(
        createReadStream(path, { highWaterMark: CHUNK_BYTES }),
        createGunzip({ chunkSize: CHUNK_BYTES }),
        tar.stdin,
        // If it breaks, tar has ended or will, and says why.
      ).catch(() => {}),
    signal,
  );
}

async function install(
  path: string,
  { layers, diskBytes }: Imported,
  wanted: Imported["layers"],
  signal: AbortSignal,
): Promise<void> {
  const folder = join(makeCacheFolder("layers"), ownName("importing"));
  const discard = (): void => rmSync(folder, { recursive: true, force: true });
  try {
    discard();
    requireRoom(diskBytes);
    mkdirSync(folder);
    await unpack(path, folder, signal);
    for (const { name, folder: own, fingerprint } of layers)
      if (!existsSync(join(folder, own)) || fingerprintOf(join(folder, own)) !== fingerprint)
        throw damaged(path, `the layer ${name} does not have the files that its manifest says`);
    await outputOf("sync", spawnLocal(["sync", "--file-system", folder]));
    signal.throwIfAborted();
    for (const layer of wanted) {
      if (layer.fate === "replaced") renameSync(placeOf(layer), join(folder, `old.${layer.folder}`));
      settle(join(folder, layer.folder), placeOf(layer));
    }
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof ExplainedError) throw error;
    throw new MachineError(`the toolbox could not be unpacked in ${cacheHome()}: ${messageOf(error)}`);
  } finally {
    discard();
  }
}

/** Puts an archive's layers into the cache, each whole or not at all. The caller holds the machine's lock. */
export async function importLayers(
  order: ImportOrder,
  progress: Pick<Progress, "step">,
  signal: AbortSignal,
): Promise<Imported> {
  const inspected = await progress.step("checking the archive", () => inspectArchive(order.path, signal));
  const layers = inspected.manifest.layers.map((layer) => ({ ...layer, fate: fateOf(layer, order.known) }));
  const imported = { ...inspected, layers };
  refuseUnwanted(order, imported);
  const wanted = layers.filter(({ fate }) => fate === "imported" || fate === "replaced");
  if (wanted.length > 0)
    await progress.step("unpacking", () => install(order.path, imported, wanted, signal));
  return imported;
}
