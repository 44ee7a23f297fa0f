import type { Environment } from "../results/run.js";
import { headerOf, trialOf } from "../results/stored-run.fixture.js";
import type { Job } from "../run/job.js";
import { trialsOfShare } from "../run/planner.js";
import { deal } from "./deal.js";
import type { Source } from "./merge.js";

/** A finished shard, as a machine would have stored it. `speed` scales all that the machine measures. */
export function executed(job: Job, host: string, { day = 1, speed = 1, ...changes } = {}): Source {
  const header = headerOf(job.study);
  const environment: Environment = { ...header.environment, ...changes };
  const trials = trialsOfShare(job, job.share).map(({ id, cell: { factors }, round, purpose }, place) =>
    trialOf(id, {
      ...{ factors, round, purpose, machine: host },
      metrics: { speedMbps: speed * (factors.protocol === "h2" ? 100 : 50) },
      startedAt: new Date(Date.UTC(2026, 0, day, 0, 0, place)).toISOString(),
    }),
  );
  const machines = [{ id: host, host, environment }];
  return { dir: host, name: host, header: { ...header, environment, share: job.share, machines }, trials };
}

export function shardsOf(job: Job, count: number): Job[] {
  return deal([job], count).flat();
}
