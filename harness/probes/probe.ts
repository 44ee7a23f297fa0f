import type { Evidence } from "../results/evidence.js";
import type { Metric, Series } from "../study/metric.js";
import type { Client } from "../trial/client.js";
import type { TrialContext } from "../trial/plugin.js";
import type { Reading } from "../trial/reading.js";
import type { Span } from "../trial/workload.js";

export interface Watch {
  /** Called just before the first connection starts. */
  open(): Promise<void>;
  /** Called at the last byte. It saves the evidence. */
  close(): Promise<void>;
}

/** Watches a trial and saves raw evidence; reads metrics from that evidence, on any machine. */
export interface Probe {
  readonly name: string;
  readonly metrics: readonly Metric[];
  /** Does all that takes time, once client and server are running. */
  watch(trial: TrialContext, client: Client): Promise<Watch>;
  /** Undefined where its evidence is missing. */
  read(evidence: Evidence, span: Span): Reading | undefined;
  series?(evidence: Evidence, span: Span): Series[];
}
