import type { Comparison } from "../stats/summary.js";
import type { Verdict } from "../study/study.js";
import { estimateOf, isDifference } from "./figures.js";

export const CORRECTION_NOTE =
  "* Its interval alone would decide it, but not after correcting for the number of comparisons (Holm).";

/** Tables show the same verdict that the finding and the gate use, so that they never disagree. */
export function finalVerdict(comparison: Comparison): Verdict | null {
  return comparison.correctedVerdict ?? comparison.verdict;
}

export function isWeakenedByCorrection(comparison: Comparison): boolean {
  return finalVerdict(comparison) !== comparison.verdict;
}

export function verdictText(comparison: Comparison): string {
  return `${finalVerdict(comparison) ?? ""}${isWeakenedByCorrection(comparison) ? "*" : ""}`;
}

export function isClearGap(comparison: Comparison): boolean {
  const verdict = finalVerdict(comparison);
  return verdict === "better" || verdict === "worse";
}

/** How far apart the sides are. A half and a double count the same; no estimate ranks below any. */
function gapSize(comparison: Comparison): number {
  const estimate = estimateOf(comparison);
  if (estimate === undefined) return -1;
  return Math.abs(isDifference(comparison) ? estimate : Math.log(estimate));
}

/** Orders clear gaps before the rest, and wide ones before narrow ones. */
export function byImportance(a: Comparison, b: Comparison): number {
  return Number(isClearGap(b)) - Number(isClearGap(a)) || gapSize(b) - gapSize(a);
}
