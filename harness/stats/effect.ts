import type { Metric } from "../study/metric.js";
import type { Study } from "../study/study.js";
import type { Sample } from "./observations.js";
import { type Scale, scaleFor, unscaled } from "./scale.js";
import { average, intervalOf, type Mean, meanOf, welch } from "./student.js";
import type { Estimate } from "./summary.js";

export const FEWEST_FOR_INTERVAL = 3;

/** How often an interval may miss. Stopping on width favours narrow ones, and a wider level pays for that. */
export function alphaOf(study: Pick<Study, "precision">): number {
  return study.precision === undefined ? 0.05 : 0.02;
}

/** How far the candidate lies from the baseline. */
export interface Effect {
  readonly scale: Scale;
  readonly n: number;
  /** On the scale; null without data. */
  readonly value: number | null;
  /** Null where there is too little data for an interval. */
  readonly mean: Mean | null;
  /** In the metric's unit. */
  readonly baselineMean: number | null;
  readonly candidateMean: number | null;
  /** The scaled values whose spread makes the interval. */
  readonly samples: readonly Sample[];
  /** For a pooled effect: the file that each value of its sample comes from, and how many the folder has. */
  readonly members?: { readonly measured: readonly string[]; readonly total: number };
}

function centre(scale: Scale, scaled: readonly number[]): number | null {
  return scaled.length === 0 ? null : scale.from(average(scaled));
}

export function pairedEffect(metric: Metric, baseline: Sample, candidate: Sample): Effect {
  const scale = scaleFor(metric, baseline.values, candidate.values);
  return effectOfPairs(scale, baseline.values.map(scale.to), candidate.values.map(scale.to), baseline.rounds);
}

/** `before` and `after` are on the scale. */
export function effectOfPairs(
  scale: Scale,
  before: readonly number[],
  after: readonly number[],
  rounds: number[],
): Effect {
  const values = after.map((value, index) => value - (before[index] as number));
  return {
    scale,
    n: values.length,
    value: values.length === 0 ? null : average(values),
    mean: values.length < FEWEST_FOR_INTERVAL ? null : meanOf(values),
    baselineMean: centre(scale, before),
    candidateMean: centre(scale, after),
    samples: [{ rounds, values }],
  };
}

export function unpairedEffect(metric: Metric, baseline: Sample, candidate: Sample): Effect {
  const scale = scaleFor(metric, baseline.values, candidate.values);
  const before = baseline.values.map(scale.to);
  const after = candidate.values.map(scale.to);
  const n = Math.min(before.length, after.length);
  return {
    scale,
    n,
    value: n === 0 ? null : average(after) - average(before),
    mean: n < FEWEST_FOR_INTERVAL ? null : welch(meanOf(before), meanOf(after)),
    baselineMean: centre(scale, before),
    candidateMean: centre(scale, after),
    samples: [
      { rounds: baseline.rounds, values: before },
      { rounds: candidate.rounds, values: after },
    ],
  };
}

/** What "2% of it" refers to for a difference. The larger side, since the other may be zero. */
export function sizeOf(effect: Effect): number {
  return Math.max(Math.abs(effect.baselineMean ?? 0), Math.abs(effect.candidateMean ?? 0));
}

/** One cell's own mean. Needs a value. */
export function estimateOf(metric: Metric, values: readonly number[], alpha: number): Estimate {
  const scale = scaleFor(metric, values);
  const scaled = values.map(scale.to);
  const n = values.length;
  return {
    n,
    mean: scale.from(average(scaled)),
    ci95: n < FEWEST_FOR_INTERVAL ? null : unscaled(scale, intervalOf(meanOf(scaled), alpha)),
  };
}
