import type { Factor, FactorFamily, Levels, Member } from "./factor.js";
import type { Metric } from "./metric.js";
import type { ExtraOptions, ExtraPurpose } from "./purposes.js";

/** What may be studied with one workload: all that planning, statistics and reports know of the plug-ins. */
export interface Schema {
  readonly workload: string;
  readonly help: string;
  /** In the order in which people read them. */
  readonly factors: readonly Factor[];
  /** The schema of one study also has, at the end of `factors`, those of their names that it uses. */
  readonly families?: readonly FactorFamily[];
  /** The first is the one that gates, stopping and the headline look at by default. */
  readonly metrics: readonly Metric[];
  /** In the schema of one study: those of the extra trials that it asks for. They enter no comparison. */
  readonly extraMetrics?: { readonly [purpose in ExtraPurpose]?: readonly Metric[] };
  /** Why extra trials of this purpose cannot be run, if they cannot. */
  readonly whyNoExtraTrials?: (purpose: ExtraPurpose) => string | undefined;
  readonly across?: Across;
  /** Takes this one's place in a study that has the factor `key`. */
  readonly variant?: { readonly key: string; readonly schema: Schema };
  readonly defaultCompare: string;
  /** Why a cell cannot be run, if it cannot. */
  unsupported(settings: Levels): string | undefined;
}

/** For a factor whose levels are a sample of many, such as sites: results show how the gap is spread over them. */
export interface Across {
  /** Each of its levels is one of the many, and so is each member of a group. Its name is their noun. */
  readonly factor: string;
  /** Those whose ratios' distributions are drawn. */
  readonly metrics: readonly string[];
  /** Metrics that describe a level and not a protocol, such as its size. */
  readonly shapes: readonly string[];
}

/** The files of a folder. Each makes cells of its own, with its level as the setting of `factor`. */
export interface Members {
  readonly factor: string;
  /** The factor's `memberKey`. */
  readonly key: string;
  readonly files: readonly Member[];
}

/** A level named by the user or after its file. It sets one factor or several, each to a canonical level. */
export interface NamedLevel {
  readonly name: string;
  readonly sets: Levels;
  readonly members?: Members;
}

export type Level = string | NamedLevel;

export const VERDICTS = ["better", "worse", "equivalent", "undecided"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** What to measure, with every default filled in. Plain data: `run.json` stores it as it is. */
export interface Study extends ExtraOptions {
  readonly title?: string;
  readonly workload: string;
  /** A key is a declared factor or, if all its levels are named, any name that the user chose. */
  readonly factors: Readonly<Record<string, readonly Level[]>>;
  readonly compare: string;
  /** With `precision`, the most rounds that may be run. */
  readonly rounds: number;
  /** Extra trials of each cell, for each purpose. Absent for one. */
  readonly extraRounds?: number;
  /** The interval's half width at which to stop, as a fraction: 0.02. */
  readonly precision?: number;
  /** A fraction: 0.02. */
  readonly margin: number;
  /** The metrics that `failOn` and `precision` look at. */
  readonly metric: readonly string[];
  readonly failOn: readonly Verdict[];
  readonly maxTimeS?: number;
  readonly seed: number;
}
