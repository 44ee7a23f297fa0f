import type { Cell } from "../study/factor.js";
import type { Metric } from "../study/metric.js";
import { cellKey, type Pair, type Plan } from "../study/plan.js";
import { comparedGroups } from "../study/rounds.js";
import type { Schema, Study } from "../study/study.js";
import { alphaOf, pairedEffect, sizeOf } from "./effect.js";
import { type Observations, pairedSamples, type Sample, sampleOf } from "./observations.js";
import { type Scale, scaleFor } from "./scale.js";
import { average, criticalT, type Mean, meanOf } from "./student.js";

/** Fewer values than this agree by chance too often for their interval's width to mean anything. */
export const FEWEST_TO_STOP = 5;

/** Cells that run and stop together: a baseline with its candidates, or a cell that is compared with none. */
export interface Group {
  readonly cells: Cell[];
  readonly pairs: Pair[];
}

/** An interval that `precision` looks at. */
export interface Watched {
  readonly precise: boolean;
  /** The last round that added a value to it, or 0. */
  readonly lastRound: number;
}

export function groupsOf(plan: Plan): Group[] {
  const groups: Group[] = comparedGroups(plan).map((cells) => ({ cells, pairs: [] }));
  const groupOf = new Map(
    groups.flatMap((group) => group.cells.map((cell) => [cellKey(cell.factors), group])),
  );
  for (const pair of plan.pairs) groupOf.get(cellKey(pair.baseline.factors))?.pairs.push(pair);
  return groups;
}

/** The group's intervals on the study's metrics: its comparisons' or, with none, its cell's own. */
export function watchedIntervals(group: Group, study: Study, schema: Schema, seen: Observations): Watched[] {
  const watched = (sample: Sample, scale: Scale, mean: Mean | null, size: number): Watched => ({
    precise:
      mean !== null &&
      sample.values.length >= FEWEST_TO_STOP &&
      criticalT(alphaOf(study), mean.degreesOfFreedom) * mean.standardError <=
        scale.change(study.precision ?? 0, size),
    lastRound: sample.rounds.reduce((last, round) => Math.max(last, round), 0),
  });
  const ofPair = ({ baseline, candidate }: Pair, metric: Metric): Watched => {
    const [before, after] = pairedSamples(seen.of(baseline.factors), seen.of(candidate.factors), metric.name);
    const effect = pairedEffect(metric, before, after);
    return watched(before, effect.scale, effect.mean, sizeOf(effect));
  };
  const ofCell = (cell: Cell, metric: Metric): Watched => {
    const sample = sampleOf(seen.of(cell.factors), metric.name);
    const scale = scaleFor(metric, sample.values);
    const mean = sample.values.length < FEWEST_TO_STOP ? null : meanOf(sample.values.map(scale.to));
    return watched(sample, scale, mean, average(sample.values));
  };
  return schema.metrics
    .filter((metric) => study.metric.includes(metric.name))
    .flatMap((metric) =>
      group.pairs.length > 0
        ? group.pairs.map((pair) => ofPair(pair, metric))
        : group.cells.map((cell) => ofCell(cell, metric)),
    );
}

/** Whether more rounds would be wasted: each interval is narrow enough, or has long gained no value. */
export function isSettled(intervals: readonly Watched[], round: number): boolean {
  return intervals.every((interval) => interval.precise || round - interval.lastRound >= FEWEST_TO_STOP);
}
