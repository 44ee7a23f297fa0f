import type { Trial } from "../results/trial.js";
import { pendingOf, type Share } from "../shards/shard.js";
import { nextBlock, pendingTrials, progressOf } from "../stats/next-block.js";
import type { PlannedTrial } from "../study/plan.js";
import type { Job } from "./job.js";
import type { Planner } from "./runner.js";

/** In the order that the whole study would run them in. */
export function trialsOfShare({ study, plan, schema }: Job, share: Share): PlannedTrial[] {
  const ids = new Set(share.trials);
  return pendingTrials(study, plan, schema, []).filter(({ id }) => ids.has(id));
}

export function pendingCountOf({ study, plan, schema, share }: Job, finished: readonly Trial[]): number {
  return share ? pendingOf(share, finished) : progressOf(study, plan, schema, finished).pending;
}

/** Hands out a study's rounds, or what its shard has of each. */
export function plannerOf(job: Job): Planner {
  const { study, plan, schema, share } = job;
  const own = share && trialsOfShare(job, share);
  return (finished) => {
    const pendingCount = pendingCountOf(job, finished);
    if (own === undefined) return { block: nextBlock(study, plan, schema, finished), pendingCount };
    const done = new Set(finished.map(({ id }) => id));
    const due = own.filter(({ id }) => !done.has(id));
    const block = due.filter(({ round, purpose }) => round === due[0]?.round && purpose === due[0].purpose);
    return { block, pendingCount };
  };
}
