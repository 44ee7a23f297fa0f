import { pendingTrials } from "../stats/next-block.js";
import type { Cell } from "../study/factor.js";
import { cellKey, type Plan } from "../study/plan.js";
import type { Schema, Study } from "../study/study.js";
import type { Share } from "./shard.js";

/** Without the cells that only other shards run. */
export function ownPlan(share: Share | undefined, study: Study, plan: Plan, schema: Schema): Plan {
  if (share === undefined) return plan;
  const ids = new Set(share.trials);
  const trials = pendingTrials(study, plan, schema, []).filter(({ id }) => ids.has(id));
  const own = new Set(trials.map(({ cell }) => cellKey(cell.factors)));
  const isOwn = ({ factors }: Cell): boolean => own.has(cellKey(factors));
  return {
    ...plan,
    cells: plan.cells.filter(isOwn),
    pairs: plan.pairs.filter(({ baseline, candidate }) => isOwn(baseline) && isOwn(candidate)),
  };
}
