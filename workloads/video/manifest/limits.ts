import { InputError } from "../../../harness/errors.js";

export const MOST_MANIFEST_BYTES = 16 * 2 ** 20;
export const MOST_NESTING = 32;
export const MOST_REPRESENTATIONS = 500;
/** Of all representations together. */
export const MOST_SEGMENTS = 200_000;
export const MOST_URL_CHARACTERS = 1000;

/** Segments are counted before they are listed, because one attribute can ask for billions. */
export class SegmentCount {
  private total = 0;

  add(segments: number): void {
    this.total += segments;
    if (this.total <= MOST_SEGMENTS) return;
    throw new InputError(
      `the manifest has more than ${MOST_SEGMENTS} segments, which is the limit`,
      "Check its durations and timescales, or package a shorter part of the video.",
    );
  }
}
