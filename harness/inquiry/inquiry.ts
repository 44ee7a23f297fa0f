import type { Bottleneck, CellBottleneck } from "../bottleneck/cause.js";
import type { Interval } from "../stats/summary.js";
import type { Levels } from "../study/factor.js";

/** One of the things that a question compares. */
export interface Side {
  readonly name: string;
  /** Beyond the user's own levels, or in their place. */
  readonly sets: Levels;
}

/** A small study, of which `explain` and `knee` run one after another. */
export interface Question {
  /** Goes into its folder's name. */
  readonly name: string;
  readonly title: string;
  /** The first is the baseline. */
  readonly sides: readonly Side[];
  readonly rounds: number;
  readonly capture?: boolean;
  readonly profile?: boolean;
}

/** One side's goodput over the baseline's, from the rounds in which both were confirmed. */
export interface Gain {
  readonly n: number;
  readonly ratio: number;
  readonly ci95: Interval | null;
}

export interface Result {
  readonly name: string;
  /** Null without a confirmed trial. */
  readonly goodputMbps: number | null;
  /** Null for the baseline, and without a pair. */
  readonly gain: Gain | null;
  readonly bottleneck: CellBottleneck | null;
  /** Why its trials failed, if any did. */
  readonly errors: readonly string[];
}

export interface Answer {
  /** The run's folder, within the inquiry's. */
  readonly folder: string;
  /** One for each side. */
  readonly results: readonly Result[];
  /** Of the last side's trials. */
  readonly verdicts: readonly Bottleneck[];
  readonly warnings: readonly string[];
  /** The mean time of a trial of the last side, with its set-up. */
  readonly trialMs: number;
}

export type Ask = (question: Question) => Promise<Answer>;

/** A side for each protocol, with all else alike. */
export function protocolSides(protocols: readonly string[], sets: Levels): Side[] {
  return protocols.map((protocol) => ({ name: protocol, sets: { ...sets, protocol } }));
}

/** The last side's result: the candidate's, where there are two. */
export function lastOf({ results }: Pick<Answer, "results">): Result {
  const last = results.at(-1);
  if (last === undefined) throw new Error("the question had no side");
  return last;
}

/** Two digits, which keeps sizes and rates readable. */
export function twoDigits(value: number): number {
  return Math.max(1, Math.round(Number(value.toPrecision(2))));
}
