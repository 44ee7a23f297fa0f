import { linkSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { rungFolder } from "./encode.js";
import { chunkName, FRAMES_PER_S, HEADER_NAME, loopChunkCount, type Recipe, TIMESCALE } from "./recipe.js";

/** The profile, its constraints and the level follow the version in the `avcC` box. */
function codecsOf(recipe: Recipe): string {
  const header = readFileSync(join(rungFolder(recipe), HEADER_NAME));
  const start = header.indexOf("avcC") + 5;
  return `avc1.${header.toString("hex", start, start + 3)}`;
}

function representation(recipe: Recipe): string {
  const { bitrateBps, chunkMs, resolution } = recipe;
  return `      <Representation id="${bitrateBps}" bandwidth="${bitrateBps}" codecs="${codecsOf(recipe)}" width="${resolution[0]}" height="${resolution[1]}">
        <SegmentTemplate timescale="${TIMESCALE}" duration="${(chunkMs * TIMESCALE) / 1000}" startNumber="1" initialization="${bitrateBps}/${HEADER_NAME}" media="${bitrateBps}/${chunkName("$Number$")}"/>
      </Representation>`;
}

function manifestText(recipes: readonly Recipe[], durationMs: number): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<MPD xmlns="urn:mpeg:dash:schema:mpd:2011" profiles="urn:mpeg:dash:profile:isoff-live:2011" type="static" mediaPresentationDuration="PT${durationMs / 1000}S" minBufferTime="PT1S">
  <Period>
    <AdaptationSet contentType="video" mimeType="video/mp4" frameRate="${FRAMES_PER_S}" segmentAlignment="true" startWithSAP="1">
${recipes.map(representation).join("\n")}
    </AdaptationSet>
  </Period>
</MPD>
`;
}

/** Writes a video of any length that takes no disk: each chunk has a name of its own, linked into the loop. */
export function publishLadder(
  recipes: readonly Recipe[],
  durationMs: number,
  folder: string,
  name: string,
): void {
  for (const recipe of recipes) {
    const [from, to] = [rungFolder(recipe), join(folder, String(recipe.bitrateBps))];
    mkdirSync(to, { recursive: true });
    linkSync(join(from, HEADER_NAME), join(to, HEADER_NAME));
    for (let index = 0; index * recipe.chunkMs < durationMs; index++) {
      const inLoop = index % loopChunkCount(recipe.chunkMs);
      linkSync(join(from, chunkName(inLoop + 1)), join(to, chunkName(index + 1)));
    }
  }
  writeFileSync(join(folder, name), manifestText(recipes, durationMs));
}
