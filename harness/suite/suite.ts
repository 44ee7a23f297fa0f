import type { Environment, Run } from "../results/run.js";
import type { Job } from "../run/job.js";
import type { Findings } from "../scorecard/findings.js";
import type { Scorecard } from "../scorecard/scorecard.js";
import type { MachineUse } from "../shards/machines.js";
import type { Shard } from "../shards/shard.js";
import type { Summary } from "../stats/summary.js";

export interface SuiteEntry {
  /** Also its folder. */
  readonly name: string;
  /** The study that it was made from, by which findings know it. Several entries may share one. */
  readonly study: string;
}

/** iperf3 over a steady link, in rounds of TCP and UDP. */
export interface CalibrationPlan {
  readonly link: string;
  readonly rounds: number;
}

/** `suite.json`. Each study is in its own run's header. */
export interface SuiteHeader {
  readonly formatVersion: number;
  readonly name: string;
  readonly title: string;
  /** ISO 8601. */
  readonly startedAt: string;
  readonly studies: readonly SuiteEntry[];
  readonly calibrate?: CalibrationPlan;
  readonly findings?: Findings;
  /** Present in a shard. */
  readonly shard?: Shard;
}

export interface SuiteMember extends SuiteEntry {
  readonly dir: string;
  readonly job: Job;
  readonly run: Run;
}

/** A suite's folder, read. */
export interface StoredSuite {
  readonly dir: string;
  readonly header: SuiteHeader;
  readonly members: readonly SuiteMember[];
}

export interface MemberSummary extends SuiteEntry, Pick<Summary, "workload" | "trials" | "gate"> {
  readonly title: string;
  readonly finding: string;
  /** The synthetic traces and the others that it replayed, as a sentence. */
  readonly traces?: string;
}

/** A suite's `summary.json`. */
export interface SuiteSummary {
  readonly suite: string;
  readonly title: string;
  readonly startedAt: string;
  /** With the versions of every run's programs. */
  readonly environment: Environment;
  readonly trials: Summary["trials"];
  readonly studies: readonly MemberSummary[];
  readonly scorecard?: Scorecard;
  /** Both are present in a shard and in a merged suite. */
  readonly machines?: readonly MachineUse[];
  readonly notes?: readonly string[];
}
