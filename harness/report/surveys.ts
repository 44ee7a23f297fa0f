import type { Comparison, MemberComparison, Spread, Summary } from "../stats/summary.js";
import type { Metric } from "../study/metric.js";
import { describeLevels, varyingFactors } from "../study/naming.js";
import type { Schema, Study } from "../study/study.js";
import { figure, percentChange } from "./figures.js";
import { groupKey } from "./groups.js";
import { counted } from "./prose.js";
import { groupBy } from "./selection.js";
import type { Titles } from "./titles.js";
import { byImportance, isClearGap } from "./verdicts.js";

/** The entries of `summary.across` that differ in their metric alone. */
export interface SurveyResult {
  readonly key: string;
  /** Empty for the only one. */
  readonly title: string;
  readonly sides: readonly [baseline: string, candidate: string];
  /** In the metric that the finding is about. */
  readonly headline: Spread;
  readonly spreads: readonly Spread[];
}

export function surveyResults(
  study: Study,
  summary: Summary,
  schema: Schema,
  titles: Titles,
): SurveyResult[] {
  const { across = [] } = summary;
  const varying = varyingFactors(across);
  const several = new Set(across.map(({ candidate }) => candidate)).size > 1;
  return [...groupBy(across, (each) => groupKey(each.factors, each.baseline, each.candidate))].map(
    ([key, spreads]) => {
      const headline = spreads.find(({ metric }) => metric === study.metric[0]) ?? spreads[0];
      const sides = titles.sides(headline.baseline, headline.candidate);
      const parts = [several && sides[1], describeLevels(schema, headline.factors, varying)];
      return { key, title: parts.filter(Boolean).join(", "), sides, headline, spreads };
    },
  );
}

/** Those that are better or worse after the correction, the widest gap first. */
export function singledOut({ members }: Spread): MemberComparison[] {
  return members.filter(isClearGap).sort(byImportance);
}

export function metricOf({ metrics }: Schema, name: string): Metric {
  const metric = metrics.find((each) => each.name === name);
  if (metric === undefined) throw new Error(`the workload declares no metric ${name}`);
  return metric;
}

export function ratioText(ratio: number): string {
  return `${percentChange(ratio)}%`;
}

/** Short enough to stand beside a figure. The comparison's warnings say which pairs. */
export function mismatchNotes(comparison: Comparison | undefined): string[] {
  return (comparison?.mismatches ?? []).map(
    ({ metric, pairs, largest }) =>
      `${metric} differs within ${counted(pairs, "pair")}, by ${pairs > 1 ? "up to " : ""}${figure(100 * largest)}%`,
  );
}
