import { quantile } from "../stats/distribution.js";
import { FEWEST_FOR_INTERVAL } from "../stats/effect.js";
import { average, intervalOf, meanOf } from "../stats/student.js";
import type { Interval } from "../stats/summary.js";
import type { Statistic } from "./findings.js";

/** Both sides' arithmetic means within one round, trace or site. */
export interface Unit {
  readonly baseline: number;
  readonly candidate: number;
}

export interface Estimate {
  readonly ratio: number;
  readonly ci95: Interval | null;
  readonly baselineMean: number;
  readonly candidateMean: number;
}

/** Between two order statistics, which needs no model. Too few values have no such interval. */
function medianInterval(sorted: readonly number[], alpha: number): Interval | null {
  const n = sorted.length;
  let [outside, tail, logChance] = [0, 0, -n * Math.LN2];
  while (tail + Math.exp(logChance) <= alpha / 2) {
    tail += Math.exp(logChance);
    logChance += Math.log((n - outside) / (outside + 1));
    outside++;
  }
  const [low, high] = [sorted[outside - 1], sorted[n - outside]];
  return low === undefined || high === undefined ? null : [low, high];
}

/** Undefined where a ratio means nothing: without a unit, or with a mean of zero. */
export function estimate(units: readonly Unit[], statistic: Statistic, alpha: number): Estimate | undefined {
  const baselineMean = average(units.map(({ baseline }) => baseline));
  const candidateMean = average(units.map(({ candidate }) => candidate));
  if (!(baselineMean > 0 && candidateMean > 0)) return undefined;
  const means = { baselineMean, candidateMean };
  const studentOf = (values: readonly number[]): Interval | null =>
    units.length < FEWEST_FOR_INTERVAL ? null : intervalOf(meanOf(values), alpha);

  if (statistic === "ratio of means") {
    const ratio = candidateMean / baselineMean;
    // The delta method: to first order, the log ratio errs by the mean of these.
    const errors = studentOf(
      units.map((unit) => unit.candidate / candidateMean - unit.baseline / baselineMean),
    );
    return { ratio, ci95: errors && [ratio * Math.exp(errors[0]), ratio * Math.exp(errors[1])], ...means };
  }
  if (units.some(({ baseline }) => baseline <= 0)) return undefined;
  const ratios = units.map(({ baseline, candidate }) => candidate / baseline).sort((a, b) => a - b);
  if (statistic === "median of ratios")
    return { ratio: quantile(ratios, 0.5), ci95: medianInterval(ratios, alpha), ...means };
  const interval = studentOf(ratios);
  return { ratio: average(ratios), ci95: interval && [Math.max(0, interval[0]), interval[1]], ...means };
}
