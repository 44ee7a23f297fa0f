import type { Run } from "../results/run.js";
import type { Cell } from "../study/factor.js";
import { levelLabel } from "../study/naming.js";
import type { Plan } from "../study/plan.js";
import { planStudy } from "../study/planning.js";
import { type Pool, poolsOf } from "../study/pools.js";
import type { Schema, Study } from "../study/study.js";
import { type Contest, judge } from "./comparison.js";
import { alphaOf, estimateOf } from "./effect.js";
import { gateOf } from "./gate.js";
import { progressOf } from "./next-block.js";
import { notesOn } from "./notes.js";
import { countFailed, Observations, type Rounds, sampleOf, tally } from "./observations.js";
import { effectOfPool, pairedMembers } from "./pooled.js";
import type { CellSummary, Estimate, Summary } from "./summary.js";

/** `plan` may compare another factor than the run's study does. */
export function summarize(run: Run, plan: Plan, schema: Schema): Summary {
  const { study } = run.header;
  const seen = new Observations(run.trials);
  const alpha = alphaOf(study);
  const contests = poolsOf(plan).map((pool) => contestOf(pool, plan.compare, study, schema, seen));
  const comparisons = judge(contests, { margin: study.margin, metric: study.metric, alpha });
  // What is left to run depends on the groups that the study stopped by, whatever is compared now.
  const executed = plan.compare === study.compare ? plan : planStudy(study, schema);
  const progress = progressOf(study, executed, schema, run.trials);
  const ok = run.trials.filter((trial) => trial.status === "ok").length;
  return {
    workload: study.workload,
    compare: plan.compare,
    trials: { ok, failed: run.trials.length - ok, pending: progress.pending },
    comparisons,
    cells: plan.cells.map((cell) => cellSummaryOf(cell, seen.of(cell.factors), schema, alpha)),
    unsupported: plan.unsupported,
    ...(study.failOn.length > 0 && { gate: gateOf(comparisons, progress.pending, study, plan, schema) }),
    notes: notesOn(run, executed, schema, seen, progress),
  };
}

function contestOf(pool: Pool, compare: string, study: Study, schema: Schema, seen: Observations): Contest {
  const { factors, pairs, memberKey } = pool;
  const [pair] = pairs;
  const baseline = pairs.map((each) => seen.of(each.baseline.factors));
  const candidate = pairs.map((each) => seen.of(each.candidate.factors));
  const sameLevel = pair.baseline.factors[compare] === pair.candidate.factors[compare];
  const side = (cell: Cell, cells: readonly Rounds[], role: string): Contest["baseline"] => {
    const level = cell.factors[compare] ?? "";
    const label = sameLevel ? `the ${role}` : levelLabel(schema, compare, level);
    return { level, label, ...tally(cells) };
  };
  const effects = schema.metrics.flatMap((metric) => {
    const effect = effectOfPool(metric, pool, pairedMembers(pool, metric, seen));
    // A listed metric appears even without data, so that a gate sees the hole.
    const worthListing =
      effect.n > 0 ||
      study.metric.includes(metric.name) ||
      [...baseline, ...candidate].some((trials) => sampleOf(trials, metric.name).values.length > 0);
    return worthListing ? [{ metric, effect }] : [];
  });
  return {
    factors,
    baseline: side(pair.baseline, baseline, "baseline"),
    candidate: side(pair.candidate, candidate, "candidate"),
    ...(memberKey !== undefined && { unit: memberKey }),
    places: ["pair"],
    effects,
  };
}

function cellSummaryOf(cell: Cell, trials: Rounds, schema: Schema, alpha: number): CellSummary {
  const metrics: Record<string, Estimate> = {};
  for (const metric of schema.metrics) {
    const { values } = sampleOf(trials, metric.name);
    if (values.length > 0) metrics[metric.name] = estimateOf(metric, values, alpha);
  }
  const failed = countFailed(trials);
  return { factors: cell.factors, ok: trials.size - failed, failed, metrics };
}
