import type { Progress } from "../progress.js";
import type { Evidence } from "../results/evidence.js";
import type { Disclosure } from "../results/run.js";
import type { Factor, Levels } from "../study/factor.js";
import type { Metric, Series } from "../study/metric.js";
import type { Client } from "./client.js";
import type { Exchange, TrialContext } from "./plugin.js";
import type { Reading } from "./reading.js";

export interface Wanted {
  readonly url: string;
  readonly bodyBytes: number;
}

/** A trial's traffic, ready to start. */
export interface Transfer {
  /** What both witnesses have to confirm. */
  readonly wanted: readonly Wanted[];
  /** How many connections it has to take. */
  readonly connectionCount: number;
  /** Starts it, and resolves at the last byte. */
  run(): Promise<void>;
  /** A figure that grows while it makes progress. */
  progress(): Promise<number>;
  /** Saves its evidence, and gives the client's account. */
  finish(): Promise<readonly Exchange[]>;
}

/** What was moved and when: from the start of the first connection to the last byte. */
export interface Span {
  readonly bodyBytes: number;
  /** Since 1970, on the receiver's clock. */
  readonly startMs: number;
  readonly durationMs: number;
}

export interface WorkloadReading extends Reading {
  readonly span: Span;
}

export interface Workload {
  readonly name: string;
  readonly help: string;
  readonly defaultClient: string;
  readonly factors: readonly Factor[];
  /** These apply only where the client can open a page. */
  readonly browserFactors: readonly Factor[];
  /** The first is its headline. */
  readonly metrics: readonly Metric[];
  unsupported(settings: Levels, client: Client): string | undefined;
  /** The least time that its transfer can take. */
  estimateMs(settings: Levels): number;
  originCount(settings: Levels): number;
  /** The disk that `makeContent` needs. */
  contentBytes(cells: readonly Levels[]): number;
  makeContent(
    cells: readonly Levels[],
    folder: string,
    progress: Progress,
    signal: AbortSignal,
  ): Promise<void>;
  disclose(settings: Levels): Disclosure;
  /** Gets the trial's content into the sender's memory. A large file on a slow disk may take minutes. */
  loadContent(trial: TrialContext, contentFolder: string): Promise<void>;
  prepare(trial: TrialContext, client: Client): Promise<Transfer>;
  /** Undefined where its evidence is missing. */
  read(evidence: Evidence): WorkloadReading | undefined;
  series(evidence: Evidence): Series[];
}
