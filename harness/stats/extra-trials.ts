import type { Trial } from "../results/trial.js";
import type { Cell } from "../study/factor.js";
import type { Plan, PlannedTrial } from "../study/plan.js";
import { extraPurposesOf } from "../study/purposes.js";
import { roundOf, trialId } from "../study/rounds.js";
import type { Schema, Study } from "../study/study.js";
import type { CellSummary, ExtraSummary } from "./summary.js";

/** An extra trial meets the link of the first round, which every cell has. */
const EXTRA_ROUND = 1;

/** Those that are still to run, once the measured rounds are over. */
export function dueExtraTrials(study: Study, plan: Plan, finished: readonly Trial[]): PlannedTrial[] {
  const purposes = extraPurposesOf(study);
  if (purposes.length === 0) return [];
  const done = new Set(finished.map(({ id }) => id));
  const order = roundOf(plan, study.seed, EXTRA_ROUND);
  return purposes
    .flatMap((purpose) =>
      order.map((trial) => ({ ...trial, purpose, id: trialId(trial.cell, EXTRA_ROUND, purpose) })),
    )
    .filter(({ id }) => !done.has(id));
}

function only<T>(values: Readonly<Record<string, T>>, names: readonly string[]): Record<string, T> {
  return Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
}

/** A cell's finished extra trials. Their other metrics are left out, since they were disturbed. */
export function extraSummariesOf(
  cell: Cell,
  study: Study,
  schema: Schema,
  trialsById: ReadonlyMap<string, Trial>,
): CellSummary["extra"] {
  const entries = extraPurposesOf(study).flatMap((purpose): [string, ExtraSummary][] => {
    const trial = trialsById.get(trialId(cell, EXTRA_ROUND, purpose));
    if (trial === undefined) return [];
    const { id, status, error, metrics, absent } = trial;
    const names = (schema.extraMetrics?.[purpose] ?? []).map(({ name }) => name);
    return [[purpose, { id, status, error, metrics: only(metrics, names), absent: only(absent, names) }]];
  });
  return entries.length === 0 ? undefined : Object.fromEntries(entries);
}
