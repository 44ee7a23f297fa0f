import { readRun } from "../../harness/results/folder.js";
import { jobOf } from "../../harness/run/job.js";
import { remeasure } from "../../harness/run/remeasure.js";
import { openTraceCopies } from "../../harness/run/trace-copies.js";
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
  const { study } = run.header;
  openTraceCopies(runDir, run.header);
  const job = jobOf({ ...study, compare: compare ?? study.compare }, catalogFor(study.workload));
  await conclude(job, runDir, remeasure(run, runDir, job.catalog), json);
}
