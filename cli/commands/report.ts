import { readRun } from "../../harness/results/folder.js";
import { remeasure } from "../../harness/run/remeasure.js";
import { storedJob } from "../../harness/run/stored-job.js";
import { catalogFor } from "../catalog.js";
import { conclude } from "../conclusion.js";
import { userPath } from "../paths.js";
import type { JsonFlag } from "../program.js";

export async function reportCommand(
  dir: string,
  { compare, json }: JsonFlag & { compare?: string },
): Promise<void> {
  const runDir = userPath(dir);
  const run = readRun(runDir);
  const job = storedJob(runDir, run.header, catalogFor(run.header.study.workload), compare);
  await conclude(job, runDir, remeasure(run, runDir, job.catalog), json);
}
