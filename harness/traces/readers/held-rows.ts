import { type Column, errorInCell } from "../table/column.js";
import { periodsAfterRows, type Series, usualStepS } from "../table/periods.js";
import type { Times } from "../table/times.js";
import type { Reading } from "./reader.js";

/** From this step on, times without a unit are as likely to be milliseconds as seconds. */
const LEAST_DOUBTFUL_STEP = 100;
/** A row held for this many usual steps hides a pause in the recording. */
const LEAST_NOTED_STEPS = 10;

export function checkTimeUnit(column: Column, times: Times, ...hints: string[]): void {
  const step = times.isUnitAssumed ? (usualStepS(times.seconds) ?? 0) : 0;
  if (step < LEAST_DOUBTFUL_STEP) return;
  const row = times.seconds.findIndex((time) => time > 0);
  throw errorInCell(column, row, `is ambiguous: steps of ${step} may be seconds or milliseconds`, ...hints);
}

/** Periods in which each row's figures hold until the next row, and the phrase that says so. */
export function holdRows({ seconds }: Times, series: Series): Reading {
  const stepS = usualStepS(seconds) ?? 1;
  const periods = periodsAfterRows(seconds, series, stepS);
  const longestS = periods.reduce((longest, { durationS }) => Math.max(longest, durationS), 0);
  const gap = longestS >= LEAST_NOTED_STEPS * stepS ? ` (across gaps of up to ${longestS} s)` : "";
  const repeats = periods.length < seconds.length ? "; rows of one time are averaged" : "";
  return { periods, reading: `a rate holds until the next row${gap}, the last for ${stepS} s${repeats}` };
}
