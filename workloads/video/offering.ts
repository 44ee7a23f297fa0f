import { writeFileSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Offer, Offering } from "../../harness/serve/offering.js";
import { type Levels, settingOf } from "../../harness/study/factor.js";
import { inputNameOf } from "../../harness/study/input-factor.js";
import { sum } from "../../harness/trial/reading.js";
import { folderName, MANIFEST_NAME, manifestOf } from "./content.js";
import { dashjsScript } from "./dashjs.js";
import { playbackFactor, secondsOf } from "./factors.js";
import { chunkFactor, ladderFactor, resolutionFactor, sourceFactor } from "./ladder/factors.js";
import { chunkName, loopChunkCount, loopS, recipesOf, TIMESCALE } from "./ladder/recipe.js";
import { manifestFactor } from "./own-content.js";
import { delayFragment } from "./player/timestamps.js";

const SCRIPT_NAME = "dash.js";

function playerPage(manifestPath: string): string {
  return `<!doctype html>
<meta name="viewport" content="width=device-width">
<title>quicgap video</title>
<video controls muted playsinline style="width: 100%"></video>
<script src="${SCRIPT_NAME}"></script>
<script>dashjs.MediaPlayer().create().initialize(document.querySelector("video"), "${manifestPath}", true)</script>
`;
}

/** The lab's player corrects the timestamps of a loop's repeated chunks. Any other needs true copies. */
async function unroll(settings: Levels, folder: string, stop: AbortSignal): Promise<void> {
  for (const { bitrateBps, chunkMs } of recipesOf(settings)) {
    const count = loopChunkCount(chunkMs);
    for (let index = count; index * chunkMs < settingOf(settings, playbackFactor); index++) {
      stop.throwIfAborted();
      const path = join(folder, String(bitrateBps), chunkName(index + 1));
      const chunk = new Uint8Array(await readFile(path));
      delayFragment(chunk.buffer, Math.round(Math.floor(index / count) * loopS(chunkMs) * TIMESCALE));
      // It is a link to the cache's own file.
      await rm(path);
      await writeFile(path, chunk);
    }
  }
}

function titleOf(settings: Levels): string {
  const manifest = manifestOf(settings);
  if (manifest) return inputNameOf(manifest);
  const source = settings[sourceFactor.name];
  return [
    ...(source ? [inputNameOf(source)] : []),
    ladderFactor.label(settingOf(settings, ladderFactor)),
    settings[resolutionFactor.name],
    `${settings[playbackFactor.name]} in chunks of ${settings[chunkFactor.name]}`,
  ].join(", ");
}

export const videoOffering: Offering = {
  workload: "video",
  heading: "Videos",
  factors: [
    { ...ladderFactor, defaults: ["2+5+10+20mbit"] },
    chunkFactor,
    { ...playbackFactor, help: "the length of a ladder's video" },
    ...[resolutionFactor, sourceFactor, manifestFactor],
  ],
  // Or only the first minutes of the user's video would be there.
  presets: (typed): Levels => (manifestOf(typed) ? { [playbackFactor.name]: "1h" } : {}),
  isPublic: true,
  extraBytes: (cells) =>
    sum(
      cells
        .filter((cell) => !manifestOf(cell))
        .map((cell) => (sum(settingOf(cell, ladderFactor)) * secondsOf(cell, playbackFactor)) / 8),
    ),
  async offer(cells, folder, stop) {
    writeFileSync(join(folder, SCRIPT_NAME), dashjsScript());
    const offers: Offer[] = [];
    for (const [name, settings] of new Map(cells.map((cell) => [folderName(cell), cell]))) {
      if (!manifestOf(settings)) await unroll(settings, join(folder, name), stop);
      const path = `${name}/${MANIFEST_NAME}`;
      writeFileSync(join(folder, `${name}.html`), playerPage(path));
      offers.push({ title: titleOf(settings), path: `${name}.html` }, { title: "its DASH manifest", path });
    }
    return { offers };
  },
};
