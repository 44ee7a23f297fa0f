import type { CellSummary } from "../stats/summary.js";
import type { Metric } from "../study/metric.js";
import { changeText, estimateOf, figure, intervalText } from "./figures.js";
import type { Group } from "./groups.js";
import { table, wrapped } from "./plain-text.js";
import { metricHeading } from "./titles.js";
import { verdictText } from "./verdicts.js";

const LONGEST_COLUMN_NAME = 12;

/** One row a metric: each side's mean, the change with its interval, and the verdict. */
export function comparisonTable(
  group: Group,
  metrics: readonly Metric[],
  names: readonly [baseline: string, candidate: string],
): string[] {
  const fit = names.every((name) => name.length <= LONGEST_COLUMN_NAME);
  const [baseline, candidate] = fit ? names : ["baseline", "candidate"];
  const key = fit ? [] : [`baseline: ${names[0]}`, `candidate: ${names[1]}`];
  const rows = metrics.map((metric) => {
    const comparison = group.byMetric.get(metric.name);
    if (comparison === undefined || estimateOf(comparison) === undefined) {
      return [metricHeading(metric), { text: "not measured on both sides", span: 5 }];
    }
    return [
      metricHeading(metric),
      figure(comparison.baselineMean),
      figure(comparison.candidateMean),
      changeText(comparison),
      intervalText(comparison),
      verdictText(comparison),
    ];
  });
  const head = ["", baseline, candidate, "change", "95% interval", ""];
  return [
    ...key.flatMap((line) => wrapped(line, 2, 4)),
    ...table([head, ...rows], ["left", "right", "right", "right", "left", "left"]),
  ];
}

/** For a cell that is compared with nothing. */
export function meansTable(cell: CellSummary, metrics: readonly Metric[]): string[] {
  const rows = metrics.map((metric) => {
    const estimate = cell.metrics[metric.name];
    const interval = estimate?.ci95 ? `[${estimate.ci95.map(figure).join(", ")}]` : "";
    return [metricHeading(metric), figure(estimate?.mean), interval];
  });
  return table([["", "mean", "95% interval"], ...rows], ["left", "right", "left"]);
}
