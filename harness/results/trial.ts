import type { Bottleneck } from "../bottleneck/cause.js";
import type { Levels } from "../study/factor.js";

/** One line of `trials.jsonl`. */
export interface Trial {
  readonly id: string;
  readonly round: number;
  readonly purpose: string;
  readonly factors: Levels;
  /** "unsupported" where a program said, once started, that it cannot do the cell. That is no failure. */
  readonly status: "ok" | "failed" | "unsupported";
  /** Null when `ok`. */
  readonly error: string | null;
  /** What the witnesses saw, which in a failed trial may not be what was asked for; null if they saw nothing. */
  readonly observedProtocol: string | null;
  /** Those who confirmed the protocol and the byte count: "client", "server". */
  readonly witnesses: readonly string[];
  /** Empty unless `ok`. A value that could not be measured is not here, and never 0. */
  readonly metrics: Readonly<Record<string, number>>;
  /** For each metric that an `ok` trial lacks, the reason. */
  readonly absent: Readonly<Record<string, string>>;
  /** Reasons to doubt this trial's figures. Trials with the same trouble have the same text. */
  readonly warnings: readonly string[];
  /** Null unless `ok`, and in a trial that was stored without the evidence for it. */
  readonly bottleneck: Bottleneck | null;
  /** ISO 8601. */
  readonly startedAt: string;
  /** From the trial's first preparation to its last clean-up. */
  readonly elapsedMs: number;
  /** In a shard or a merged run: the id of one of the header's `machines`. */
  readonly machine?: string;
}
