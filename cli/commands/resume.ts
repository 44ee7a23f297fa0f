import { readRun } from "../../harness/results/folder.js";
import { storedJob } from "../../harness/run/stored-job.js";
import { isSuite } from "../../harness/suite/folder.js";
import { catalogOfRun } from "../catalog.js";
import { resumeRun } from "../measuring.js";
import { userPath } from "../paths.js";
import type { JsonFlag } from "../program.js";
import { resumeSuite } from "../suite-measuring.js";

export async function resumeCommand(dir: string, { json }: JsonFlag): Promise<void> {
  const runDir = userPath(dir);
  if (isSuite(runDir)) return resumeSuite(runDir, json);
  const { header } = readRun(runDir);
  await resumeRun(storedJob(runDir, header, catalogOfRun(header)), runDir, json);
}
