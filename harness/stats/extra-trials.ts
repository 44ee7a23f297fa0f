import type { Trial } from "../results/trial.js";
import type { Cell } from "../study/factor.js";
import type { Plan, PlannedTrial } from "../study/plan.js";
import { extraPurposesOf } from "../study/purposes.js";
import { roundOf, trialId } from "../study/rounds.js";
import type { Schema, Study } from "../study/study.js";
import type { CellSummary, ExtraSummary } from "./summary.js";

/** The round whose extra trials a summary and a report show. */
export const SHOWN_EXTRA_ROUND = 1;

/** Those that are still to run, once the measured rounds are over. */
export function dueExtraTrials(study: Study, plan: Plan, finished: readonly Trial[]): PlannedTrial[] {
  const purposes = extraPurposesOf(study);
  if (purposes.length === 0) return [];
  const done = new Set(finished.map(({ id }) => id));
  // An extra trial meets the link of the measured round that has its number.
  const order = Array.from({ length: study.extraRounds ?? 1 }, (_, index) =>
    roundOf(plan, study.seed, index + 1),
  ).flat();
  return purposes
    .flatMap((purpose) =>
      order.map((trial) => ({ ...trial, purpose, id: trialId(trial.cell, trial.round, purpose) })),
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
    const trial = trialsById.get(trialId(cell, SHOWN_EXTRA_ROUND, purpose));
    if (trial === undefined) return [];
    const { id, status, error, metrics, absent } = trial;
    const names = (schema.extraMetrics?.[purpose] ?? []).map(({ name }) => name);
    return [[purpose, { id, status, error, metrics: only(metrics, names), absent: only(absent, names) }]];
  });
  return entries.length === 0 ? undefined : Object.fromEntries(entries);
}
