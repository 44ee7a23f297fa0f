import type { Trial } from "../results/trial.js";
import type { Metric } from "../study/metric.js";

/**
 * The trials of the round whose gap is the median one; for a single side, whose value is. Empty where
 * no round measured the metric on every side.
 */
export function typicalRound(sides: readonly (readonly Trial[])[], metric: Metric): readonly Trial[] {
  const byRound = sides.map((trials) => new Map(trials.map((trial) => [trial.round, trial])));
  const rounds = (sides[0] ?? []).flatMap(({ round }) => {
    const trials = byRound.flatMap((side) => side.get(round) ?? []);
    const values = trials.flatMap(({ metrics }) => metrics[metric.name] ?? []);
    const [first, second] = values;
    if (first === undefined || values.length < sides.length) return [];
    if (second === undefined) return [{ trials, rank: first }];
    return [{ trials, rank: metric.canBeZero ? second - first : second / first }];
  });
  return rounds.sort((a, b) => a.rank - b.rank)[Math.floor((rounds.length - 1) / 2)]?.trials ?? [];
}
