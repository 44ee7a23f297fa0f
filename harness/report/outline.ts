import type { Run } from "../results/run.js";
import type { CellSummary, Summary } from "../stats/summary.js";
import type { Metric } from "../study/metric.js";
import { cellKey, type Plan } from "../study/plan.js";
import { planStudy } from "../study/planning.js";
import type { Schema, Study } from "../study/study.js";
import { finding } from "./finding.js";
import { type Group, groupsOf, headlineMetric } from "./groups.js";
import { Titles } from "./titles.js";

/** A run arranged for reading: what every format of the report starts from. */
export interface Outline {
  readonly run: Run;
  readonly summary: Summary;
  readonly schema: Schema;
  /** With the factor that the summary compares, which need not be the one that the run did. */
  readonly study: Study;
  readonly plan: Plan;
  readonly titles: Titles;
  readonly finding: string;
  readonly headline: Metric;
  /** The prominent metrics, and those that the finding and the gate rest on. */
  readonly leading: readonly Metric[];
  readonly groups: readonly Group[];
  /** The cells that no comparison shows: all of them, where the compared factor has one level. */
  readonly loneCells: readonly CellSummary[];
}

export function outlineOf(run: Run, summary: Summary, schema: Schema): Outline {
  const study = { ...run.header.study, compare: summary.compare };
  const plan = planStudy(study, schema);
  const headline = headlineMetric(study, schema);
  const paired = new Set(
    plan.pairs.flatMap(({ baseline, candidate }) => [cellKey(baseline.factors), cellKey(candidate.factors)]),
  );
  return {
    run,
    summary,
    schema,
    study,
    plan,
    titles: new Titles(study, schema),
    finding: finding(study, summary, schema),
    headline,
    leading: schema.metrics.filter(({ name, prominent }) => prominent || study.metric.includes(name)),
    groups: groupsOf(summary.comparisons),
    loneCells: summary.cells.filter(({ factors }) => !paired.has(cellKey(factors))),
  };
}
