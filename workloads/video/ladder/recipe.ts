import { createHash } from "node:crypto";
import { type Levels, settingOf } from "../../../harness/study/factor.js";
import { chunkFactor, ladderFactor, type Resolution, resolutionFactor, sourceFactor } from "./factors.js";

export const FRAMES_PER_S = 30;
/** Ticks a second in the chunks' timestamps. */
export const TIMESCALE = 90_000;
/** This much is encoded, in whole chunks, and then played over and over. */
const LEAST_LOOP_MS = 12_000;
/** More than this buys no better picture, only a costlier one to decode. */
const MOST_BITS_PER_PIXEL = 1;
const PADDED_QUANTIZER = 20;
/** The encoder may borrow this much of the bitrate, which over a loop is under 2%. */
const ENCODER_BUFFER_S = 0.2;

export const HEADER_NAME = "init.mp4";

/** All that decides one rung's files. */
export interface Recipe {
  readonly bitrateBps: number;
  readonly chunkMs: number;
  readonly resolution: Resolution;
  /** A level of `source`. */
  readonly source: string | undefined;
}

export function recipesOf(settings: Levels): Recipe[] {
  return settingOf(settings, ladderFactor).map((bitrateBps) => ({
    bitrateBps,
    chunkMs: settingOf(settings, chunkFactor),
    resolution: settingOf(settings, resolutionFactor),
    source: settings[sourceFactor.name],
  }));
}

export function loopChunkCount(chunkMs: number): number {
  return Math.ceil(LEAST_LOOP_MS / chunkMs);
}

export function loopS(chunkMs: number): number {
  return (loopChunkCount(chunkMs) * chunkMs) / 1000;
}

export function loopBytes({ bitrateBps, chunkMs }: Recipe): number {
  return (bitrateBps * loopS(chunkMs)) / 8;
}

/** Counted from 1. */
export function chunkName(number: number | string): string {
  return `${number}.m4s`;
}

export function isPadded({ bitrateBps, resolution: [width, height] }: Recipe): boolean {
  return bitrateBps > MOST_BITS_PER_PIXEL * width * height * FRAMES_PER_S;
}

function inputFlags({ source, resolution }: Recipe): string[] {
  if (source === undefined)
    return ["-f", "lavfi", "-i", `testsrc2=size=${resolution.join("x")}:rate=${FRAMES_PER_S}`];
  const size = resolution.join(":");
  const fit = `scale=${size}:force_original_aspect_ratio=decrease:force_divisible_by=2,pad=${size}:-1:-1,setsar=1`;
  return [
    ...["-stream_loop", "-1", "-fd", "3", "-i", "fd:", "-map", "0:v:0", "-map_metadata", "-1"],
    ...["-vf", `setpts=PTS-STARTPTS,fps=${FRAMES_PER_S},${fit}`],
  ];
}

/** ffmpeg's flags, less the output's path. A source is read from descriptor 3. */
export function encoderFlags(recipe: Recipe, videoBps = recipe.bitrateBps): string[] {
  const chunkFrames = (recipe.chunkMs * FRAMES_PER_S) / 1000;
  const x264 = [
    // Fills every frame up to the bitrate.
    "nal-hrd=cbr:force-cfr=1",
    `keyint=${chunkFrames}:min-keyint=${chunkFrames}:scenecut=0`,
    ...(isPadded(recipe) ? [`qpmin=${PADDED_QUANTIZER}`] : []),
  ];
  return [
    ...inputFlags(recipe),
    ...["-frames:v", String(chunkFrames * loopChunkCount(recipe.chunkMs)), "-pix_fmt", "yuv420p"],
    ...["-c:v", "libx264", "-preset", "ultrafast", "-x264-params", x264.join(":")],
    ...["-b:v", "-minrate", "-maxrate"].flatMap((flag) => [flag, String(Math.round(videoBps))]),
    ...["-bufsize", String(Math.round(videoBps * ENCODER_BUFFER_S))],
    ...["-f", "dash", "-dash_segment_type", "mp4", "-use_timeline", "0"],
    ...[
      "-seg_duration",
      String(recipe.chunkMs / 1000),
      "-format_options",
      `video_track_timescale=${TIMESCALE}`,
    ],
    ...["-init_seg_name", HEADER_NAME, "-media_seg_name", chunkName("$Number$")],
  ];
}

/** The name of its folder in the cache. */
export function recipeName(recipe: Recipe): string {
  const hash = createHash("sha256").update(JSON.stringify([recipe.source, encoderFlags(recipe)]));
  return `${recipe.bitrateBps}-${hash.digest("hex").slice(0, 12)}`;
}
