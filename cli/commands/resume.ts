import { readRun } from "../../harness/results/folder.js";
import { jobOf } from "../../harness/run/job.js";
import { openTraceCopies } from "../../harness/run/trace-copies.js";
import { catalogFor } from "../catalog.js";
import { resumeRun } from "../measuring.js";
import { userPath } from "../paths.js";
import type { JsonFlag } from "../program.js";

export async function resumeCommand(dir: string, { json }: JsonFlag): Promise<void> {
  const runDir = userPath(dir);
  const { header } = readRun(runDir);
  const { study } = header;
  openTraceCopies(runDir, header);
  await resumeRun(jobOf(study, catalogFor(study.workload)), runDir, json);
}
