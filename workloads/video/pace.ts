import type { VideoEvidence } from "./record.js";

/** A browser stops for want of data with a few frames left. With more than both of these, it had data. */
const FED_BUFFER_S = 0.5;
const FED_FRAMES = 6;
const HARMLESS_DROPPED_SHARE = 0.1;
const HARMLESS_LAG_SHARE = 0.02;
/** Starting and stopping take a moment, and so does each stall's end. */
const HARMLESS_LAG_S = 0.5;

/** Signs that the browser, and not the network, decided what the viewer got. */
export function paceWarnings(saved: VideoEvidence, playedS: number, stallMs: number): string[] {
  const lagS = (saved.endMs - saved.playingMs - stallMs) / 1000 - playedS;
  const fedS = Math.max(FED_BUFFER_S, (FED_FRAMES * playedS) / saved.frames.total);
  const isDecodingSlow =
    saved.stalls.some(({ bufferS }) => bufferS > fedS) ||
    saved.frames.dropped > HARMLESS_DROPPED_SHARE * saved.frames.total ||
    lagS > HARMLESS_LAG_S + HARMLESS_LAG_SHARE * playedS;
  return [
    isDecodingSlow &&
      "Decoding set the pace: the browser dropped over a tenth of the frames, or fell behind with video in its buffer. Use a smaller picture, or a receiver with more cores.",
    saved.quotaCount > 0 &&
      "The media buffer's quota set the pace: the browser could not hold the buffer target. Use --tuning fair, or a smaller --buffer.",
    saved.playbackS - playedS > HARMLESS_LAG_S &&
      "The player skipped a part of the video, which counts in no figure. See chunks.csv.",
  ].filter((warning) => warning !== false);
}
