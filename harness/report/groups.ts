import type { Comparison } from "../stats/summary.js";
import type { Levels } from "../study/factor.js";
import type { Metric } from "../study/metric.js";
import { cellKey } from "../study/plan.js";
import type { Schema, Study } from "../study/study.js";
import { foremost } from "./selection.js";
import { byImportance } from "./verdicts.js";

/** One candidate against its baseline, in every metric. */
export interface Group {
  readonly factors: Levels;
  readonly baseline: string;
  readonly candidate: string;
  readonly byMetric: ReadonlyMap<string, Comparison>;
  /** Each side's failed trials. */
  readonly failures: Comparison["failures"];
  /** The most pairs that any metric has. */
  readonly n: number;
  /** What `n` counts, where it is pooled over a group of files. */
  readonly unit: string | undefined;
}

interface OpenGroup extends Group {
  readonly byMetric: Map<string, Comparison>;
  n: number;
}

export function groupKey(
  factors: Levels,
  baseline: string | undefined,
  candidate: string | undefined,
): string {
  return JSON.stringify([baseline, candidate]) + cellKey(factors);
}

export function groupsOf(comparisons: readonly Comparison[]): Group[] {
  const groups = new Map<string, OpenGroup>();
  let group: OpenGroup | undefined;
  for (const comparison of comparisons) {
    const { factors, baseline, candidate, failures, unit } = comparison;
    // A group's comparisons mostly follow each other, and a large run has tens of thousands of them.
    if (group?.factors !== factors || group.baseline !== baseline || group.candidate !== candidate) {
      const key = groupKey(factors, baseline, candidate);
      group = groups.get(key) ?? { factors, baseline, candidate, failures, unit, byMetric: new Map(), n: 0 };
      groups.set(key, group);
    }
    group.byMetric.set(comparison.metric, comparison);
    group.n = Math.max(group.n, comparison.n);
  }
  return [...groups.values()];
}

/** The groups with the clearest and widest gaps in one metric, in the study's order. */
export function foremostGroups(groups: readonly Group[], metric: Metric, limit: number): readonly Group[] {
  return foremost(groups, limit, (a, b) => {
    const [first, second] = [a.byMetric.get(metric.name), b.byMetric.get(metric.name)];
    return first && second ? byImportance(first, second) : Number(!first) - Number(!second);
  });
}

/** The metric that the finding is about. */
export function headlineMetric(study: Study, schema: Schema): Metric {
  const metric = schema.metrics.find(({ name }) => name === study.metric[0]) ?? schema.metrics[0];
  if (metric === undefined) throw new Error(`the workload ${schema.workload} declares no metric`);
  return metric;
}
