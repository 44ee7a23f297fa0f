import type { CellBottleneck } from "../bottleneck/cause.js";
import type { Trial } from "../results/trial.js";
import type { Levels } from "../study/factor.js";
import type { UnsupportedCell } from "../study/plan.js";
import type { ExtraPurpose } from "../study/purposes.js";
import type { Verdict } from "../study/study.js";

export type Interval = readonly [low: number, high: number];

/** Candidate against baseline, for one metric, with everything else equal. */
export interface Comparison {
  readonly factors: Levels;
  readonly metric: string;
  /** Levels of the compared factor. */
  readonly baseline: string;
  readonly candidate: string;
  /** Pairs in which both trials are `ok` and have the metric; with `unit`, the files that have such a pair. */
  readonly n: number;
  /** What `n` counts in a comparison that is pooled over a group: "trace". */
  readonly unit?: string;
  /** Candidate over baseline, the geometric mean of the pairs; null without a pair. */
  readonly ratio?: number | null;
  /** Candidate minus baseline, in place of `ratio` for a metric that can be zero. */
  readonly difference?: number | null;
  /** Of the ratio or the difference. Null below three pairs. */
  readonly ci95: Interval | null;
  /** Null for a metric with no better direction. */
  readonly verdict: Verdict | null;
  /** The verdict after Holm's correction. Only comparisons of the study's `metric` list have it. */
  readonly correctedVerdict?: Verdict | null;
  /** Each side's mean over the pairs: geometric beside a ratio, arithmetic beside a difference. */
  readonly baselineMean: number | null;
  readonly candidateMean: number | null;
  readonly failures: { readonly baseline: number; readonly candidate: number };
  /** Present where pairs differ in a metric that should be the same on both sides. A warning names them. */
  readonly mismatches?: readonly Mismatch[];
  /** Reasons for care, each with what to do: outliers, failures on one side. */
  readonly warnings: readonly string[];
}

export interface Mismatch {
  readonly metric: string;
  /** How many differ by over 1%. */
  readonly pairs: number;
  /** The widest difference, as a fraction of the larger side. */
  readonly largest: number;
}

/** Its `correctedVerdict` is corrected for the number of members. */
export interface MemberComparison extends Comparison {
  readonly name: string;
}

/** Of the members' ratios. */
export interface Distribution {
  readonly count: number;
  /** Arithmetic. */
  readonly mean: number;
  readonly geometricMean: number;
  /** Of the geometric mean, across members. Null below three. */
  readonly ci95: Interval | null;
  readonly median: number;
  readonly p10: number;
  readonly p90: number;
  readonly min: number;
  readonly max: number;
}

/** How one metric's gap is spread over the many of `Schema.across`. */
export interface Spread extends Pick<Comparison, "factors" | "metric" | "baseline" | "candidate"> {
  /** What a member is: "site". */
  readonly unit: string;
  /** Null where no member has a ratio. */
  readonly distribution: Distribution | null;
  /** Over all members, each of which counts once. */
  readonly pooled: Comparison;
  readonly members: readonly MemberComparison[];
}

export interface TwoLevelFactor {
  /** A key of the study. */
  readonly factor: string;
  /** An effect is of the change from the first to the second. */
  readonly levels: readonly [first: string, second: string];
}

/** A main effect, or an interaction. */
export interface FactorialEffect {
  /** One factor, or those that interact. */
  readonly of: readonly string[];
  readonly ratio?: number;
  /** In place of `ratio` for a metric that can be zero. */
  readonly difference?: number;
  /** Null below three blocks. */
  readonly ci95: Interval | null;
  /** Of the variation, as a fraction. Null where nothing varies. */
  readonly share: number | null;
  /** Whether it differs from no effect after Holm's correction over the run's effects on this metric. */
  readonly clear: boolean;
}

/** What the two-level factors do to one metric, at one combination of the other factors' levels. */
export interface FactorialAnalysis {
  /** The levels that all its cells have. */
  readonly factors: Levels;
  readonly design: readonly TwoLevelFactor[];
  readonly metric: string;
  /** The blocks: rounds in which every cell has a value; with `unit`, the files that have such a round. */
  readonly n: number;
  readonly unit?: string;
  /** Over those blocks: geometric beside ratios, arithmetic beside differences. */
  readonly mean: number | null;
  readonly effects: readonly FactorialEffect[];
  /** With the effects' shares, these add up to 1. Null below two blocks, and where nothing varies. */
  readonly blockShare: number | null;
  readonly unexplainedShare: number | null;
  /** Why there are no effects, if there are none. */
  readonly reason?: string;
  readonly warnings: readonly string[];
}

export interface Estimate {
  readonly n: number;
  /** Geometric, or arithmetic for a metric that can be zero. */
  readonly mean: number;
  readonly ci95: Interval | null;
}

/** One extra trial, with the metrics that only such a trial has. */
export type ExtraSummary = Pick<Trial, "id" | "status" | "error" | "metrics" | "absent">;

export interface CellSummary {
  readonly factors: Levels;
  readonly ok: number;
  readonly failed: number;
  readonly metrics: Readonly<Record<string, Estimate>>;
  /** Absent where no trial has a verdict. */
  readonly bottleneck?: CellBottleneck;
  /** Absent where it has no extra trial. These count in nothing above. */
  readonly extra?: { readonly [purpose in ExtraPurpose]?: ExtraSummary };
}

/** A cell that was planned, and that a program then said it does not support. */
export interface DeclinedCell extends UnsupportedCell {
  /** How many trials ended so. */
  readonly trials: number;
}

/** `summary.json`. */
export interface Summary {
  readonly workload: string;
  /** The compared factor. */
  readonly compare: string;
  /** With the extra trials, and without the unsupported ones. `pending` counts the trials that `resume` would still run, at most. */
  readonly trials: { readonly ok: number; readonly failed: number; readonly pending: number };
  readonly comparisons: readonly Comparison[];
  /** Present for a schema with `across`. */
  readonly across?: readonly Spread[];
  /** Present where two or more factors have two levels each. */
  readonly factorial?: readonly FactorialAnalysis[];
  readonly cells: readonly CellSummary[];
  /** A cell is in `cells` as well only if some of its trials were not unsupported. */
  readonly unsupported: readonly (UnsupportedCell | DeclinedCell)[];
  /** Present where a CPU was emulated, so that no timing means anything. */
  readonly untimed?: true;
  /** Present when the study has `failOn`, except in a shard. */
  readonly gate?: { readonly tripped: boolean; readonly reasons: readonly string[] };
  /** Sentences on the run as a whole: a precision that was not reached, an end by `--max-time`. */
  readonly notes: readonly string[];
}
