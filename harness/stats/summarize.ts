import { bottleneckOfCell } from "../bottleneck/of-cell.js";
import type { Run } from "../results/run.js";
import { shardNotes, splitPairNotes } from "../shards/notes.js";
import { ownPlan } from "../shards/own-plan.js";
import { pendingOf } from "../shards/shard.js";
import type { Cell } from "../study/factor.js";
import type { Plan } from "../study/plan.js";
import { planStudy } from "../study/planning.js";
import { poolsOf } from "../study/pools.js";
import type { Schema } from "../study/study.js";
import { spreadsOf } from "./across.js";
import { judge } from "./comparison.js";
import { contestOf } from "./contest.js";
import { declinedCells, withoutDeclined } from "./declined.js";
import { alphaOf, estimateOf } from "./effect.js";
import { extraSummariesOf } from "./extra-trials.js";
import { factorialAnalyses } from "./factorial.js";
import { gateOf } from "./gate.js";
import { progressOf } from "./next-block.js";
import { notesOn } from "./notes.js";
import { countOf, Observations, type Rounds, sampleOf } from "./observations.js";
import type { CellSummary, Estimate, Summary } from "./summary.js";
import { isUntimed, UNTIMED } from "./untimed.js";

/** `planned` may compare another factor than the run's study does. */
export function summarize(run: Run, planned: Plan, schema: Schema): Summary {
  const { study, share } = run.header;
  const seen = new Observations(run.trials);
  const plan = withoutDeclined(ownPlan(share, study, planned, schema), seen);
  const declined = declinedCells(planned, run.trials);
  const alpha = alphaOf(study);
  const contests = poolsOf(plan).map((pool) =>
    contestOf(pool, plan.compare, schema.metrics, study.metric, schema, seen),
  );
  const comparisons = judge(contests, { margin: study.margin, metric: study.metric, alpha });
  // What is left to run depends on the groups that the study stopped by, whatever is compared now.
  const executed = plan.compare === study.compare ? planned : planStudy(study, schema);
  const ofStudy = progressOf(study, executed, schema, run.trials);
  const progress = share ? { ...ofStudy, pending: pendingOf(share, run.trials) } : ofStudy;
  const factorial = factorialAnalyses(study, schema, seen);
  const byId = new Map(run.trials.map((trial) => [trial.id, trial]));
  const untimed = isUntimed(run.trials);
  const gate = gateOf(comparisons, declined, progress.pending - progress.pendingExtra, study, plan, schema);
  return {
    workload: study.workload,
    compare: plan.compare,
    trials: {
      ok: countOf(run.trials, "ok"),
      failed: countOf(run.trials, "failed"),
      pending: progress.pending,
    },
    comparisons,
    ...(schema.across && { across: spreadsOf(study, plan, schema, seen) }),
    ...(factorial.length > 0 && { factorial }),
    cells: plan.cells.map((cell) => {
      const extra = extraSummariesOf(cell, study, schema, byId);
      return { ...cellSummaryOf(cell, seen.of(cell.factors), schema, alpha), ...(extra && { extra }) };
    }),
    unsupported: [...plan.unsupported, ...declined],
    ...(untimed && { untimed }),
    // A shard has too few of the pairs to judge by.
    ...(study.failOn.length > 0 &&
      !share && {
        gate: untimed
          ? { tripped: true, reasons: [`${UNTIMED} That trips every gate.`, ...gate.reasons] }
          : gate,
      }),
    notes: [
      ...shardNotes([run], progress.pending > 0),
      ...splitPairNotes(plan, seen),
      ...notesOn(run, executed, schema, seen, progress),
    ],
  };
}

function cellSummaryOf(cell: Cell, trials: Rounds, schema: Schema, alpha: number): CellSummary {
  const metrics: Record<string, Estimate> = {};
  for (const metric of schema.metrics) {
    const { values } = sampleOf(trials, metric.name);
    if (values.length > 0) metrics[metric.name] = estimateOf(metric, values, alpha);
  }
  const bottleneck = bottleneckOfCell([...trials.values()]);
  return {
    factors: cell.factors,
    ok: countOf(trials.values(), "ok"),
    failed: countOf(trials.values(), "failed"),
    metrics,
    ...(bottleneck && { bottleneck }),
  };
}
