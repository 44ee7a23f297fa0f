import { join } from "node:path";
import { prepareMachine } from "../machine/prepare.js";
import type { Progress } from "../progress.js";
import { type Environment, FORMAT_VERSION, type Setup } from "../results/run.js";
import { describeEnvironment, describeSetup } from "../run/describe.js";
import { begin } from "../run/execute.js";
import { type Job, layersOf } from "../run/job.js";
import { openLab } from "../run/open-lab.js";
import { writeSuiteFile } from "./folder.js";
import type { Suite } from "./from-file.js";
import type { SuiteEntry, SuiteHeader } from "./suite.js";

export interface PlannedEntry extends SuiteEntry {
  readonly job: Job;
}

export function suiteHeaderOf({ name, title, entries, calibrate, findings, shard }: Suite): SuiteHeader {
  return {
    formatVersion: FORMAT_VERSION,
    name,
    title,
    startedAt: new Date().toISOString(),
    studies: entries.map((entry) => ({ name: entry.name, study: entry.study })),
    calibrate,
    findings,
    shard,
  };
}

/**
 * Builds all that the suite needs, and begins each run with no trials. So a lack shows at once and not days later,
 * and the folder can be resumed whatever happens to the study files and traces. The machine is claimed.
 */
export async function beginSuite(
  suite: Suite,
  entries: readonly PlannedEntry[],
  dir: string,
  progress: Progress,
  stop: AbortSignal,
): Promise<void> {
  await prepareMachine([...new Set(entries.flatMap(({ job }) => layersOf(job)))], progress, stop);
  const described: (PlannedEntry & { environment: Environment; setup: Setup })[] = [];
  for (const entry of entries) {
    await using lab = await openLab(entry.job, { progress, stop });
    described.push({
      ...entry,
      environment: await describeEnvironment(entry.job, lab),
      setup: describeSetup(entry.job),
    });
    stop.throwIfAborted();
  }
  for (const entry of described)
    begin(entry.job, join(dir, entry.name), entry.environment, progress, entry.setup);
  writeSuiteFile(dir, "header", suiteHeaderOf(suite));
}
