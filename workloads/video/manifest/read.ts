import { dirname } from "node:path";
import { InputError } from "../../../harness/errors.js";
import { quoted } from "../../../harness/study/quoted.js";
import type { Chunk, Presentation, Rung } from "../presentation.js";
import { type ListedRung, type ListedTrack, tracksOf } from "./adaptation-sets.js";
import { confine } from "./confine.js";
import { measureFiles, rangeWithin } from "./files.js";
import { renumberLists } from "./inheritance.js";
import { SegmentCount } from "./limits.js";
import { checkOnDemand, onlyPeriodOf, periodSOf } from "./period.js";
import { within } from "./refusal-place.js";
import type { Part } from "./segments.js";
import { readManifestText } from "./text.js";
import { baseUrlOf, FOLDER_URL } from "./urls.js";
import { childrenOf, parseElements, writeElements } from "./xml.js";

const LATEST_START_S = 0.5;

/** Less than a frame, and more than different timescales round by. */
const SAME_TIME_S = 0.005;

function checkAligned({ rungs: [lowest, ...others] }: ListedTrack): void {
  if (lowest === undefined) return;
  for (const { id, media } of others) {
    const index = media.findIndex(
      ({ startS }, at) => Math.abs(startS - (lowest.media[at]?.startS ?? startS)) > SAME_TIME_S,
    );
    if (index < 0 && media.length === lowest.media.length) continue;
    const seen =
      index < 0
        ? `they have ${lowest.media.length} and ${media.length} chunks`
        : `chunk ${index + 1} starts at ${lowest.media[index]?.startS.toFixed(3)} s and at ${media[index]?.startS.toFixed(3)} s`;
    throw new InputError(
      `the video representations ${quoted(lowest.id)} and ${quoted(id)} are cut at different times: ${seen}`,
      "A rule chooses among rungs chunk by chunk. Encode them with the same key frames and segment duration.",
    );
  }
}

function measured(
  { headers, media, ...rung }: ListedRung,
  sizes: ReadonlyMap<string, number>,
  periodS: number,
): Rung {
  const placed = ({ path, range }: Part): Pick<Chunk, "path" | "range" | "bytes"> => {
    const fileBytes = sizes.get(path) ?? 0;
    if (range === undefined) return { path, bytes: fileBytes };
    const [first, last] = rangeWithin(range, path, fileBytes);
    return { path, range: [first, last], bytes: last - first + 1 };
  };
  const chunks = media.map((segment): Chunk => {
    const startS = Math.max(segment.startS, 0);
    const durationS = Math.min(segment.durationS + Math.min(segment.startS, 0), periodS - startS);
    return { ...placed(segment), startS, durationS };
  });
  return { ...rung, headerPaths: [...new Set(headers.map((header) => placed(header).path))], chunks };
}

function endSOf({ rungs }: ListedTrack): number {
  const last = rungs[0]?.media.at(-1);
  return last === undefined ? 0 : last.startS + last.durationS;
}

/** The player names a rung by its id alone, and playback is timed from 0. */
function checkOneVideo(videos: readonly ListedTrack[]): void {
  const rungs = videos.flatMap((track) => track.rungs);
  const twice = rungs.find(({ id }, index) => rungs.findIndex((other) => other.id === id) !== index);
  if (twice)
    throw new InputError(`the id ${quoted(twice.id)} is used twice`, "Give each representation its own.");
  const startS = Math.max(...rungs.map(({ media }) => media[0]?.startS ?? 0));
  if (startS > LATEST_START_S) {
    throw new InputError(
      `the video's first segment starts at ${startS} s`,
      "Set presentationTimeOffset so that it starts at 0.",
    );
  }
}

function presentationAt(path: string): Presentation {
  const mpd = parseElements(readManifestText(path));
  checkOnDemand(mpd);
  confine(mpd);
  renumberLists(mpd);
  const period = onlyPeriodOf(mpd);
  const reading = { folder: dirname(path), periodS: periodSOf(mpd, period), count: new SegmentCount() };
  const baseUrl = baseUrlOf(period, baseUrlOf(mpd, FOLDER_URL));
  const tracks = childrenOf(period, "AdaptationSet").flatMap((set) =>
    tracksOf(period, set, baseUrl, reading),
  );
  const videos = tracks.filter(({ kind }) => kind === "video");
  if (videos.length === 0) {
    throw new InputError(
      "the manifest has no video track",
      'It needs an AdaptationSet with a mimeType such as "video/mp4".',
    );
  }
  videos.forEach(checkAligned);
  checkOneVideo(videos);
  const parts = tracks.flatMap(({ rungs }) => rungs).flatMap(({ headers, media }) => [...headers, ...media]);
  const fileBytes = measureFiles(
    reading.folder,
    parts.map((part) => part.path),
  );
  return {
    // Written from what was read, so that the player's lenient parser cannot see another manifest.
    manifestText: writeElements(mpd),
    durationS: Math.min(reading.periodS, Math.max(...videos.map(endSOf))),
    tracks: tracks.map(({ kind, rungs }) => ({
      kind,
      rungs: rungs.map((rung) => measured(rung, fileBytes, reading.periodS)),
    })),
    fileBytes,
  };
}

/** `path` is absolute, and the segments lie in its folder or below. `shownAs` names it in errors. */
export function readManifest(path: string, shownAs: string): Presentation {
  return within(shownAs, () => presentationAt(path));
}
