import { toMicrosecond } from "../describe.js";
import type { Period } from "../trace.js";

/** A table's figures, row by row. */
export interface Series {
  readonly rateMbps: Float64Array;
  readonly rttMs?: Float64Array;
  readonly uplinkMbps?: Float64Array;
}

/** The median gap between distinct times; the shorter of two middle ones, since gaps only ever lengthen. */
export function usualStepS(seconds: Float64Array): number | undefined {
  const steps = seconds
    .map((time, row) => toMicrosecond(time - (seconds[row - 1] ?? time)))
    .filter((step) => step > 0)
    .sort();
  return steps[Math.floor((steps.length - 1) / 2)];
}

function meanOf(figures: Float64Array, from: number, to: number): number {
  let sum = 0;
  for (let row = from; row < to; row += 1) sum += figures[row] ?? 0;
  return sum / (to - from);
}

/** The mean of the rows from `from` up to `to`. */
export function periodOf(series: Series, from: number, to: number, durationS: number): Period {
  const period = { durationS: toMicrosecond(durationS), rateMbps: meanOf(series.rateMbps, from, to) };
  if (series.rttMs === undefined && series.uplinkMbps === undefined) return period;
  return {
    ...period,
    ...(series.rttMs && { rttMs: meanOf(series.rttMs, from, to) }),
    ...(series.uplinkMbps && { uplinkMbps: meanOf(series.uplinkMbps, from, to) }),
  };
}

function* rowsOfEachTime(seconds: Float64Array): Generator<[from: number, to: number]> {
  let from = 0;
  for (let to = 1; to <= seconds.length; to += 1) {
    if (seconds[to] === seconds[from]) continue;
    yield [from, to];
    from = to;
  }
}

/** Each row holds until the next, and the last for `lastS`. Rows of one time are averaged. */
export function periodsAfterRows(seconds: Float64Array, series: Series, lastS: number): Period[] {
  return Array.from(rowsOfEachTime(seconds), ([from, to]) => {
    const startS = seconds[from] ?? 0;
    return periodOf(series, from, to, (seconds[to] ?? startS + lastS) - startS);
  });
}

/** Each row covers the time since the one before, so the first only marks the start. */
export function periodsBeforeRows(seconds: Float64Array, series: Series): Period[] {
  return Array.from(rowsOfEachTime(seconds), ([from, to]) =>
    periodOf(series, from, to, (seconds[from] ?? 0) - (seconds[from - 1] ?? 0)),
  ).slice(1);
}
