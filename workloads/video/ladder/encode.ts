import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { InputError, MachineError, messageOf } from "../../../harness/errors.js";
import { SCRATCH } from "../../../harness/lab/host.js";
import { outputOf, spawnLocal } from "../../../harness/process.js";
import { inputNameOf, inputPathOf } from "../../../harness/study/input-factor.js";
import { quoted } from "../../../harness/study/quoted.js";
import { labelRate } from "../../../harness/study/units.js";
import { cachePath, makeCacheFolder, ownName, settle } from "../../../harness/toolbox/cache.js";
import { enterLayer } from "../../../harness/toolbox/container.js";
import { baseLayer, type Layer } from "../../../harness/toolbox/layer.js";
import { sum } from "../../../harness/trial/reading.js";
import { unlessAborted } from "../../../harness/waiting.js";
import { chunkName, encoderFlags, loopBytes, loopChunkCount, type Recipe, recipeName } from "./recipe.js";

export const ffmpegLayer: Layer = { name: "ffmpeg", title: "FFmpeg", parent: baseLayer, diskBytes: 450e6 };

const TOLERANCE = 0.02;
const MOST_ATTEMPTS = 3;

/** A rung gets this name by a rename once it is whole. */
export function rungFolder(recipe: Recipe): string {
  return join(cachePath("media"), recipeName(recipe));
}

export function missingRecipes(recipes: readonly Recipe[]): Recipe[] {
  const byFolder = new Map(recipes.map((recipe) => [rungFolder(recipe), recipe]));
  return [...byFolder].flatMap(([folder, recipe]) => (existsSync(folder) ? [] : [recipe]));
}

function refusal({ source }: Recipe, cause: string): Error {
  if (source === undefined || /No space left/.test(cause))
    return new MachineError(`the ladder could not be encoded: ${cause}`);
  return new InputError(`${quoted(inputNameOf(source))} cannot be the source of a ladder: ${cause}`);
}

async function runEncoder(
  recipe: Recipe,
  videoBps: number,
  folder: string,
  signal: AbortSignal,
): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const path = recipe.source && inputPathOf(recipe.source);
  await using source = path ? await open(path) : undefined;
  const argv = [
    "ffmpeg",
    "-nostdin",
    "-v",
    "error",
    ...encoderFlags(recipe, videoBps),
    `${SCRATCH}/rung.mpd`,
  ];
  await using ffmpeg = spawnLocal(
    enterLayer({ layer: ffmpegLayer, argv }, ["--unshare-net", "--bind", folder, SCRATCH]),
    { descriptors: source ? [source.fd] : [] },
  );
  const done = outputOf("ffmpeg", ffmpeg).catch((error) => {
    throw refusal(recipe, /matches no streams/.test(ffmpeg.log()) ? "it has no video" : messageOf(error));
  });
  await unlessAborted(done, signal);
}

/** The chunks' bytes, container included, over what the rung's label promises. */
function shareOfLabel(recipe: Recipe, folder: string): number {
  const sizes = Array.from({ length: loopChunkCount(recipe.chunkMs) }, (_, index) => {
    const size = statSync(join(folder, chunkName(index + 1)), { throwIfNoEntry: false })?.size;
    if (size === undefined) throw refusal(recipe, `ffmpeg got only ${index} chunks out of it`);
    return size;
  });
  return sum(sizes) / loopBytes(recipe);
}

/** Or the kernel would write them back in the middle of a trial. */
async function syncFiles(folder: string): Promise<void> {
  for (const name of readdirSync(folder)) {
    await using file = await open(join(folder, name));
    await file.sync();
  }
}

/** Puts a rung into the cache. The caller has claimed the machine. */
export async function encodeRung(recipe: Recipe, signal: AbortSignal): Promise<void> {
  const work = join(makeCacheFolder("media"), ownName("unfinished"));
  try {
    let videoBps = recipe.bitrateBps;
    for (let attempt = 1; ; attempt++) {
      await runEncoder(recipe, videoBps, work, signal);
      const share = shareOfLabel(recipe, work);
      if (Math.abs(share - 1) <= TOLERANCE) break;
      if (attempt === MOST_ATTEMPTS) {
        throw new InputError(
          `the rung of ${labelRate(recipe.bitrateBps)} came out at ${Math.round(100 * share)}% of that`,
          "Use a smaller --resolution, or a higher rung.",
        );
      }
      videoBps /= share;
    }
    await syncFiles(work);
    settle(work, rungFolder(recipe));
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}
