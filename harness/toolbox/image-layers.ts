import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MachineError, messageOf } from "../errors.js";
import { outputOf, spawnLocal } from "../process.js";
import type { Progress } from "../progress.js";
import { makeCacheFolder } from "./cache.js";
import { isBuilt, type Layer, layerPath, missingLayers } from "./layer.js";

/** Set by docker/Dockerfile. Each folder in it is what that layer adds to its parent, made by this very recipe. */
function imageFolder(): string | undefined {
  return process.env.QUICGAP_IMAGE_LAYERS || undefined;
}

/** Whether quicgap runs in its own container image. */
export function isInImage(): boolean {
  return imageFolder() !== undefined;
}

/** As `missingLayers`, without those that the image has, and without what only their building needs. */
export function layersWithoutCopy(layers: readonly Layer[]): Layer[] {
  const folder = imageFolder();
  return missingLayers(
    layers,
    (layer) => isBuilt(layer) || (folder !== undefined && existsSync(join(folder, layer.name))),
  );
}

async function run(...argv: string[]): Promise<void> {
  await outputOf(argv[0] ?? "", spawnLocal(argv));
}

async function assemble(layer: Layer, from: string, tree: string): Promise<void> {
  mkdirSync(tree, { recursive: true });
  if (layer.parent) {
    const parent = layerPath(layer.parent);
    for (const name of readdirSync(parent))
      await run("cp", "-a", ...(name === "usr" ? ["--link"] : []), join(parent, name), tree);
  }
  // A layer is entered with one user's id, and a file of any other could not be changed there.
  await run("cp", "-a", "--no-preserve=ownership", `${from}/.`, tree);
  // An engine mounts these into a build, and leaves them out of the image.
  for (const name of ["dev", "proc", "run", "sys"]) mkdirSync(join(tree, name), { recursive: true });
  for (const name of ["hosts", "resolv.conf"]) {
    rmSync(join(tree, "etc", name), { force: true });
    writeFileSync(join(tree, "etc", name), "");
  }
  await run("sync", "--file-system", tree);
  renameSync(tree, layerPath(layer));
}

/**
 * Copies into the cache those of the layers that the image has. Others are built on them by hard links,
 * which do not reach from a volume into the image. The caller holds the machine's lock.
 */
export async function adoptImageLayers(
  layers: readonly Layer[],
  progress: Progress,
  signal: AbortSignal,
): Promise<void> {
  const folder = imageFolder();
  if (folder === undefined) return;
  for (const layer of missingLayers(layers)) {
    const from = join(folder, layer.name);
    if (!existsSync(from) || (layer.parent && !isBuilt(layer.parent))) continue;
    signal.throwIfAborted();
    const tree = join(makeCacheFolder("layers"), "from-image");
    const discard = (): void => rmSync(tree, { recursive: true, force: true });
    discard();
    try {
      await progress.step(`toolbox, from the image: ${layer.title}`, () => assemble(layer, from, tree));
    } catch (error) {
      throw new MachineError(
        `the toolbox layer "${layer.name}" could not be copied from the image: ${messageOf(error)}`,
        "Check that the engine's volumes have room.",
      );
    } finally {
      discard();
    }
  }
}
