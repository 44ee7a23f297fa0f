import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Progress } from "../../harness/progress.js";
import { type Levels, settingOf } from "../../harness/study/factor.js";
import { labelRate } from "../../harness/study/units.js";
import { copiedBytes } from "../../harness/trial/content-files.js";
import { sum } from "../../harness/trial/reading.js";
import { bufferFactor, playbackFactor, secondsOf } from "./factors.js";
import { encodeRung, missingRecipes } from "./ladder/encode.js";
import { chunkFactor } from "./ladder/factors.js";
import { publishLadder } from "./ladder/publish.js";
import { loopBytes, type Recipe, recipesOf } from "./ladder/recipe.js";
import { readManifest } from "./manifest/read.js";
import { manifestFactor, ownContent, publishOwn } from "./own-content.js";
import type { Presentation } from "./presentation.js";

/** Unlike any name that a user's segment is likely to have. */
export const MANIFEST_NAME = "quicgap-manifest.mpd";
/** Room for a player that reads further ahead than its target. */
const HORIZON_MARGIN_S = 30;

export function manifestOf(settings: Levels): string | undefined {
  return settings[manifestFactor.name];
}

/** How much of the video a trial plays. */
export function playbackS(settings: Levels): number {
  const level = manifestOf(settings);
  return Math.min(
    secondsOf(settings, playbackFactor),
    level ? ownContent(level).presentation.durationS : Infinity,
  );
}

/** No chunk that starts after this is served, so that a minute of a long film needs little of it. */
export function horizonS(settings: Levels): number {
  return playbackS(settings) + secondsOf(settings, bufferFactor) + HORIZON_MARGIN_S;
}

function pathsUntil({ tracks }: Presentation, endS: number): string[] {
  const paths = tracks
    .flatMap(({ rungs }) => rungs)
    .flatMap(({ headerPaths, chunks }) => [
      ...headerPaths,
      ...chunks.filter(({ startS }) => startS < endS).map(({ path }) => path),
    ]);
  return [...new Set(paths)];
}

/** The cell's folder within the content. Cells with the same video share it. */
export function folderName(settings: Levels): string {
  const video = manifestOf(settings) ?? [recipesOf(settings), settings[playbackFactor.name]];
  return createHash("sha256").update(JSON.stringify(video)).digest("hex").slice(0, 8);
}

/** For each video, the cell that needs the most of it. */
function videosOf(cells: readonly Levels[]): Levels[] {
  const byNeed = cells.toSorted((a, b) => horizonS(a) - horizonS(b));
  return [...new Map(byNeed.map((settings) => [folderName(settings), settings])).values()];
}

function recipesToEncode(cells: readonly Levels[]): Recipe[] {
  return missingRecipes(
    videosOf(cells).flatMap((settings) => (manifestOf(settings) ? [] : recipesOf(settings))),
  );
}

function ownPaths(level: string, settings: Levels): string[] {
  return pathsUntil(ownContent(level).presentation, horizonS(settings));
}

export function contentBytes(cells: readonly Levels[]): number {
  const copies = videosOf(cells).map((settings) => {
    const level = manifestOf(settings);
    return level ? copiedBytes(ownContent(level).folder, ownPaths(level, settings)) : 0;
  });
  return sum([...recipesToEncode(cells).map(loopBytes), ...copies]);
}

export async function makeContent(
  cells: readonly Levels[],
  contentFolder: string,
  progress: Progress,
  signal: AbortSignal,
): Promise<void> {
  const recipes = recipesToEncode(cells);
  if (recipes.length > 0) {
    await progress.step("encoding the ladder", async (detail) => {
      for (const [index, recipe] of recipes.entries()) {
        detail(`rung ${index + 1} of ${recipes.length}: ${labelRate(recipe.bitrateBps)}`);
        await encodeRung(recipe, signal);
      }
    });
  }
  for (const settings of videosOf(cells)) {
    const [level, folder] = [manifestOf(settings), join(contentFolder, folderName(settings))];
    if (level) publishOwn(level, ownPaths(level, settings), folder, MANIFEST_NAME);
    else publishLadder(recipesOf(settings), settingOf(settings, playbackFactor), folder, MANIFEST_NAME);
  }
}

export function presentationOf(settings: Levels, contentFolder: string): Presentation {
  const level = manifestOf(settings);
  if (level) return ownContent(level).presentation;
  const path = join(contentFolder, folderName(settings), MANIFEST_NAME);
  return { ...readManifest(path, "the ladder's manifest"), manifestText: readFileSync(path, "utf8") };
}

/** One path within the content for each file that a trial may ask for, however many names that has. */
export function servedFiles(settings: Levels, contentFolder: string): string[] {
  const paths = pathsUntil(presentationOf(settings, contentFolder), horizonS(settings));
  const inContent = paths.map((path) => join(folderName(settings), path));
  return [...new Map(inContent.map((path) => [statSync(join(contentFolder, path)).ino, path])).values()];
}

export function longestChunkS(settings: Levels): number {
  const level = manifestOf(settings);
  if (level === undefined) return secondsOf(settings, chunkFactor);
  const video = ownContent(level).presentation.tracks.find(({ kind }) => kind === "video");
  return video?.rungs[0]?.chunks.reduce((most, { durationS }) => Math.max(most, durationS), 0) ?? 0;
}
