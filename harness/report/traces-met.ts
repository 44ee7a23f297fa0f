import { traceOfCell } from "../lab/link-factor.js";
import type { Trial } from "../results/trial.js";
import { average } from "../stats/student.js";
import { nameOf } from "../study/cells.js";
import { cellKey } from "../study/plan.js";
import { recordKey, type TraceRecord } from "../traces/record.js";
import type { Outline } from "./outline.js";
import { groupBy } from "./selection.js";

/** How much of a trace the run's trials met. */
export interface TraceMet {
  readonly record: TraceRecord;
  /** Of its duration. Undefined where no trial says where it was. */
  readonly coveredPercent: number | undefined;
  /** The mean of `linkUsePercent`, by level of the compared factor. */
  readonly usePercent: ReadonlyMap<string, number>;
}

type Stretch = readonly [fromS: number, toS: number];

/** The share, from 0 to 1, of a looping trace that lies in at least one of the stretches. */
export function coveredShare(stretches: readonly Stretch[], durationS: number): number {
  const pieces = stretches.flatMap(([fromS, toS]): Stretch[] => {
    const startS = fromS % durationS;
    const endS = startS + Math.min(toS - fromS, durationS);
    return endS <= durationS
      ? [[startS, endS]]
      : [
          [startS, durationS],
          [0, endS - durationS],
        ];
  });
  let [coveredS, reachedS] = [0, 0];
  for (const [fromS, toS] of pieces.sort(([a], [b]) => a - b)) {
    coveredS += Math.max(0, toS - Math.max(fromS, reachedS));
    reachedS = Math.max(reachedS, toS);
  }
  return coveredS / durationS;
}

function stretchOf({ metrics: { traceOffsetS, durationMs } }: Trial): Stretch[] {
  return traceOffsetS === undefined || durationMs === undefined
    ? []
    : [[traceOffsetS, traceOffsetS + durationMs / 1000]];
}

export function tracesMet({ run, plan, study }: Outline): TraceMet[] {
  const { traces = [] } = run.header;
  if (traces.length === 0) return [];
  const recordKeys = new Map(plan.cells.map((cell) => [cellKey(cell.factors), recordKey(traceOfCell(cell))]));
  const measured = run.trials.filter(({ status, purpose }) => status === "ok" && purpose === "measure");
  const byRecord = groupBy(measured, ({ factors }) => recordKeys.get(cellKey(factors)));
  return traces.map((record) => {
    const trials = byRecord.get(recordKey(record)) ?? [];
    const stretches = trials.flatMap(stretchOf);
    const uses = [...groupBy(trials, ({ factors }) => factors[study.compare] ?? "")].flatMap(
      ([level, alike]) => {
        const values = alike.flatMap(({ metrics }) => metrics.linkUsePercent ?? []);
        return values.length === 0 ? [] : [[level, average(values)] as const];
      },
    );
    return {
      record,
      coveredPercent: stretches.length === 0 ? undefined : 100 * coveredShare(stretches, record.durationS),
      usePercent: new Map(uses),
    };
  });
}

/** The levels of the compared factor that have a figure, in the study's order, each with its label. */
export function sidesMet(
  all: readonly TraceMet[],
  { study, titles }: Outline,
): [level: string, label: string][] {
  return [...new Set((study.factors[study.compare] ?? []).map(nameOf))]
    .filter((level) => all.some(({ usePercent }) => usePercent.has(level)))
    .map((level) => [level, titles.label(study.compare, level)]);
}
