import { renderRunComparison } from "../../harness/report/run-comparison.js";
import { readRun } from "../../harness/results/folder.js";
import type { Run } from "../../harness/results/run.js";
import { remeasure } from "../../harness/run/remeasure.js";
import { compareRuns } from "../../harness/stats/compare-runs.js";
import { schemaForStudies } from "../../harness/study/families.js";
import { catalogOf, schemaOf } from "../../harness/trial/catalog.js";
import { catalogFor, catalogOfRun } from "../catalog.js";
import { printResult } from "../output.js";
import { userPath } from "../paths.js";
import type { JsonFlag } from "../program.js";

/** Both by today's formulas, whichever release measured them. */
function load(dir: string): Run {
  const run = readRun(userPath(dir));
  return remeasure(run, userPath(dir), catalogOf(run.header.study, catalogOfRun(run.header)));
}

export function compareCommand(baseline: string, candidate: string, { json }: JsonFlag): void {
  const baselineRun = load(baseline);
  const candidateRun = load(candidate);
  const { study } = baselineRun.header;
  const schema = schemaForStudies(
    schemaOf(catalogOf(study, catalogFor(study.workload))),
    study,
    candidateRun.header.study,
  );
  const comparison = compareRuns(baselineRun, candidateRun, schema);
  printResult(json, comparison, () => renderRunComparison(comparison, schema, { baseline, candidate }));
}
