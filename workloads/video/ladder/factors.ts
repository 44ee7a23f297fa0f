import { InputError } from "../../../harness/errors.js";
import type { Factor, Levels } from "../../../harness/study/factor.js";
import { durationFactor } from "../../../harness/study/factor-kinds.js";
import { inputFactor } from "../../../harness/study/input-factor.js";
import { quoted } from "../../../harness/study/quoted.js";
import { canonicalRate, labelRate, parseRateBps } from "../../../harness/study/units.js";

/** Below this the container's own bytes are too large a part, and above it H.264 has no level. */
const RUNG_RANGE_BPS = [200e3, 800e6] as const;
const MOST_RUNGS = 16;
/** Three frames. */
const CHUNK_STEP_MS = 100;
const SIDE_RANGE = [64, 8192] as const;

const only = {
  needs: "no --manifest",
  holds: (settings: Levels): boolean => settings.manifest === undefined,
};

function parseLadder(text: string): number[] {
  const words = text.trim().split(/\s*[+,;:]\s*|\s*\/\s*(?=[\d.])|\s+(?=[\d.])/);
  const lastUnit = /\p{L}.*$/u.exec(words.at(-1) ?? "")?.[0] ?? "";
  if (words.includes("")) throw new InputError(`${quoted(text)} has an empty rung`, "Write 20+40+80mbit.");
  const rungs = words.map((word) => parseRateBps(/\p{L}/u.test(word) ? word : word + lastUnit));
  const [least, most] = RUNG_RANGE_BPS;
  const outside = rungs.find((bps) => bps < least || bps > most);
  const twice = rungs.find((bps, index) => rungs.indexOf(bps) !== index);
  const fault = [
    outside &&
      `a rung of ${labelRate(outside)}: rungs go from ${canonicalRate(least)} to ${canonicalRate(most)}`,
    twice && `${labelRate(twice)} twice`,
    rungs.length > MOST_RUNGS && `${rungs.length} rungs, and the limit is ${MOST_RUNGS}`,
  ].find(Boolean);
  if (fault) throw new InputError(`${quoted(text)} has ${fault}`);
  return rungs.sort((a, b) => a - b);
}

function inMegabits(rungs: readonly number[], separator: string): string {
  return rungs.map((bps) => bps / 1e6).join(separator);
}

/** Its value is in bits per second, lowest first. */
export const ladderFactor: Factor<number[]> = {
  name: "ladder",
  help: "the bitrates of the video, joined by +",
  defaults: ["20+40+80+120+160+200mbit"],
  only,
  parse: parseLadder,
  canonical: (rungs) => `${inMegabits(rungs, "+")}mbit`,
  label: (rungs) => `ladder ${inMegabits(rungs, "+")} Mbit/s`,
};

const anyChunk = durationFactor({
  name: "chunk",
  help: "the length of a chunk",
  defaults: ["2s"],
  only,
  minMs: 500,
  maxMs: 10_000,
  axisTitle: "chunk length (s)",
});

export const chunkFactor: Factor<number> = {
  ...anyChunk,
  parse(text) {
    const chunkMs = anyChunk.parse(text);
    if (chunkMs % CHUNK_STEP_MS === 0) return chunkMs;
    throw new InputError(
      `${quoted(text)} is no whole number of frames`,
      `Use a multiple of ${CHUNK_STEP_MS}ms.`,
    );
  },
};

export type Resolution = readonly [width: number, height: number];

const NAMED_RESOLUTIONS = new Map<string, Resolution>([
  ["360p", [640, 360]],
  ["720p", [1280, 720]],
  ["1080p", [1920, 1080]],
  ["1440p", [2560, 1440]],
  ["2160p", [3840, 2160]],
  ["4k", [3840, 2160]],
]);

function parseResolution(text: string): Resolution {
  const [, width, height] = /^\s*(\d+)\s*[x×]\s*(\d+)\s*$/i.exec(text) ?? [];
  const sides = NAMED_RESOLUTIONS.get(text.trim().toLowerCase()) ?? [Number(width), Number(height)];
  const [least, most] = SIDE_RANGE;
  if (sides.some(Number.isNaN)) throw new InputError(`${quoted(text)} is no resolution`, "Write 1920x1080.");
  if (sides.some((side) => side < least || side > most))
    throw new InputError(`${quoted(text)} is out of range: a side goes from ${least} to ${most}`);
  if (sides.some((side) => side % 2 !== 0))
    throw new InputError(`${quoted(text)} has an odd side, and H.264 needs even ones`);
  return sides;
}

export const resolutionFactor: Factor<Resolution> = {
  name: "resolution",
  help: "the picture of every rung; a small one is padded to the bitrate, and 3840x2160 needs a fast receiver",
  defaults: ["640x360"],
  only,
  parse: parseResolution,
  canonical: (sides) => sides.join("x"),
  label: (sides) => sides.join("x"),
};

export const sourceFactor: Factor<string> = inputFactor({
  name: "source",
  help: "a video file to encode the ladder from, in place of a test picture",
  defaults: [],
  only,
  noun: "video",
});
