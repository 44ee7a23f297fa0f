import { join } from "node:path";
import { renderTerminal } from "../harness/report/terminal.js";
import { RUN_FILES } from "../harness/results/files.js";
import type { Run } from "../harness/results/run.js";
import { exhibitReader } from "../harness/run/exhibits.js";
import type { Job } from "../harness/run/job.js";
import { publish } from "../harness/run/publish.js";
import type { Summary } from "../harness/stats/summary.js";
import { printResult } from "./output.js";
import { shownPath } from "./paths.js";

/** Writes a run's summary, CSV and report, and prints its result. */
export async function conclude(
  job: Job,
  runDir: string,
  run: Run,
  json: boolean | undefined,
): Promise<Summary> {
  const summary = await publish(job, runDir, run);
  const report = shownPath(join(runDir, RUN_FILES.report));
  printResult(
    json,
    { ...summary, runDir },
    () =>
      `${renderTerminal(run, summary, job.schema, exhibitReader(job, runDir)).trimEnd()}\n\nReport: ${report}`,
  );
  return summary;
}
