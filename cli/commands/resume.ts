import { readRun } from "../../harness/results/folder.js";
import { storedJob } from "../../harness/run/stored-job.js";
import { catalogFor } from "../catalog.js";
import { resumeRun } from "../measuring.js";
import { userPath } from "../paths.js";
import type { JsonFlag } from "../program.js";

export async function resumeCommand(dir: string, { json }: JsonFlag): Promise<void> {
  const runDir = userPath(dir);
  const { header } = readRun(runDir);
  await resumeRun(storedJob(runDir, header, catalogFor(header.study.workload)), runDir, json);
}
