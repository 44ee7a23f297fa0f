import type { Trial } from "../results/trial.js";
import type { Metric } from "../study/metric.js";

type Sides = readonly (readonly Trial[])[];

/**
 * The trials of the round whose gap is the median one; for a single side, whose value is. Empty where
 * no round measured the metric on every side. `others` are the sides of a group's further traces.
 */
export function typicalRound(sides: Sides, metric: Metric, ...others: readonly Sides[]): readonly Trial[] {
  const rounds = [sides, ...others].flatMap((each) => rankedRounds(each, metric));
  return rounds.sort((a, b) => a.rank - b.rank)[Math.floor((rounds.length - 1) / 2)]?.trials ?? [];
}

function rankedRounds(sides: Sides, metric: Metric): { trials: Trial[]; rank: number }[] {
  const byRound = sides.map((trials) => new Map(trials.map((trial) => [trial.round, trial])));
  return (sides[0] ?? []).flatMap(({ round }) => {
    const trials = byRound.flatMap((side) => side.get(round) ?? []);
    const values = trials.flatMap(({ metrics }) => metrics[metric.name] ?? []);
    const [first, second] = values;
    if (first === undefined || values.length < sides.length) return [];
    if (second === undefined) return [{ trials, rank: first }];
    return [{ trials, rank: metric.canBeZero ? second - first : second / first }];
  });
}
