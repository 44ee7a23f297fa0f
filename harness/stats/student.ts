import tCdf from "@stdlib/stats-base-dists-t-cdf";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import type { Interval } from "./summary.js";

/** A mean, or a difference of two, with what Student's t needs to know of it. */
export interface Mean {
  readonly value: number;
  readonly standardError: number;
  readonly degreesOfFreedom: number;
}

export function average(values: readonly number[]): number {
  // Summing from the first value keeps equal values exact, so that their spread is exactly zero.
  const origin = values[0] ?? Number.NaN;
  let sum = 0;
  for (const value of values) sum += value - origin;
  return origin + sum / values.length;
}

/** Needs two values or more. */
export function meanOf(values: readonly number[]): Mean {
  const value = average(values);
  const degreesOfFreedom = values.length - 1;
  let squares = 0;
  for (const each of values) squares += (each - value) ** 2;
  return { value, standardError: Math.sqrt(squares / degreesOfFreedom / values.length), degreesOfFreedom };
}

/** Candidate minus baseline, for independent samples whose variances may differ. */
export function welch(baseline: Mean, candidate: Mean): Mean {
  const value = candidate.value - baseline.value;
  const standardError = Math.hypot(baseline.standardError, candidate.standardError);
  if (standardError === 0) {
    return { value, standardError, degreesOfFreedom: baseline.degreesOfFreedom + candidate.degreesOfFreedom };
  }
  const share = (side: Mean): number => (side.standardError / standardError) ** 4 / side.degreesOfFreedom;
  return { value, standardError, degreesOfFreedom: 1 / (share(baseline) + share(candidate)) };
}

// A quantile is found by iteration, and a large run asks for the same few many thousand times.
const criticalValues = new Map<number, Map<number, number>>();

/** The t that is exceeded, in either direction, with probability `alpha`. */
export function criticalT(alpha: number, degreesOfFreedom: number): number {
  if (!Number.isInteger(degreesOfFreedom)) return tQuantile(1 - alpha / 2, degreesOfFreedom);
  const known = criticalValues.get(alpha) ?? new Map<number, number>();
  const t = known.get(degreesOfFreedom) ?? tQuantile(1 - alpha / 2, degreesOfFreedom);
  criticalValues.set(alpha, known.set(degreesOfFreedom, t));
  return t;
}

/** The interval that misses the truth with probability `alpha`. */
export function intervalOf(mean: Mean, alpha: number): Interval {
  const halfWidth = criticalT(alpha, mean.degreesOfFreedom) * mean.standardError;
  return [mean.value - halfWidth, mean.value + halfWidth];
}

/** The two-sided p-value against `hypothesis`: the `alpha` at which the interval just reaches it. */
export function pValue(mean: Mean, hypothesis: number): number {
  const distance = Math.abs(mean.value - hypothesis);
  if (mean.standardError === 0) return distance === 0 ? 1 : 0;
  return 2 * tCdf(-distance / mean.standardError, mean.degreesOfFreedom);
}
