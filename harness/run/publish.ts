import { join } from "node:path";
import { renderHtml } from "../report/html.js";
import { writeAtomically } from "../results/atomic-write.js";
import { trialsCsv } from "../results/csv.js";
import { storedEvidence } from "../results/evidence.js";
import { RUN_FILES } from "../results/files.js";
import type { Run } from "../results/run.js";
import { writeSummary } from "../results/summary-file.js";
import { summarize } from "../stats/summarize.js";
import type { Summary } from "../stats/summary.js";
import { repeatCommand } from "../study/restate.js";
import { distributionsOf, seriesOf } from "../trial/measure.js";
import { exhibitReader } from "./exhibits.js";
import type { Job } from "./job.js";

/** Writes the summary, the CSV and the report of a run, finished or not. */
export async function publish(job: Job, runDir: string, run: Run): Promise<Summary> {
  const { study, plan, schema, catalog } = job;
  const summary = summarize(run, plan, schema);
  writeSummary(join(runDir, RUN_FILES.summary), summary);
  writeAtomically(join(runDir, RUN_FILES.csv), trialsCsv(run, schema));
  const html = await renderHtml({
    run,
    summary,
    schema,
    repeatCommand: repeatCommand(study, schema, run.header.ends),
    seriesOf: (trial) => seriesOf(catalog, storedEvidence(runDir, trial.id)),
    distributionsOf: (trial) => distributionsOf(catalog, storedEvidence(runDir, trial.id)),
    exhibitsOf: exhibitReader(job, runDir),
    waterfallOf: (trial) => catalog.workload.waterfall?.(storedEvidence(runDir, trial.id)),
  });
  writeAtomically(join(runDir, RUN_FILES.report), html);
  return summary;
}
