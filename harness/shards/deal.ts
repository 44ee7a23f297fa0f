import { groupBy } from "../report/selection.js";
import { trialTimer } from "../run/estimate.js";
import type { Job } from "../run/job.js";
import { pendingTrials } from "../stats/next-block.js";
import type { PlannedTrial } from "../study/plan.js";
import { sum } from "../trial/reading.js";
import { blockNamer } from "./blocks.js";
import type { Shard } from "./shard.js";

/** Trials that go to one shard together. */
interface Lot {
  readonly job: Job;
  readonly trials: readonly PlannedTrial[];
  /** Whole, so that every machine's sums agree. */
  readonly costMs: number;
}

/** Each round, measured or extra, as its blocks. */
function roundsOf(job: Job): Lot[][] {
  const msOf = trialTimer(job);
  const nameOf = blockNamer(job);
  const all = pendingTrials(job.study, job.plan, job.schema, []);
  return [...groupBy(all, ({ purpose, round }) => `${purpose} ${round}`).values()].map((round) =>
    [...groupBy(round, (trial) => nameOf({ ...trial, factors: trial.cell.factors })).values()].map(
      (trials) => ({ job, trials, costMs: Math.max(1, Math.round(sum(trials.map(msOf)))) }),
    ),
  );
}

function costOf(lots: readonly Lot[]): number {
  return sum(lots.map(({ costMs }) => costMs));
}

/**
 * For each shard, the jobs with their shares. Rounds stay whole while they fit within an even share, since a machine
 * then runs every cell and none is favoured. The others are dealt block by block, the longest first.
 * `firstMs` is work that the first shard has beside its trials.
 */
export function deal(jobs: readonly Job[], count: number, firstMs = 0): Job[][] {
  const rounds = jobs.flatMap(roundsOf).map((lots) => ({ lots, costMs: costOf(lots) }));
  const evenMs = (firstMs + sum(rounds.map(({ costMs }) => costMs))) / count;
  const hands = Array.from({ length: count }, (_, index) => ({
    loadMs: index === 0 ? firstMs : 0,
    trials: new Map(jobs.map((job): [Job, string[]] => [job, []])),
  }));
  const lightest = () => hands.reduce((least, hand) => (hand.loadMs < least.loadMs ? hand : least));
  const give = (lots: readonly Lot[]): void => {
    const hand = lightest();
    hand.loadMs += costOf(lots);
    for (const { job, trials } of lots) for (const { id } of trials) hand.trials.get(job)?.push(id);
  };
  const longestFirst = (a: { costMs: number }, b: { costMs: number }): number => b.costMs - a.costMs;

  const loose: Lot[][] = [];
  for (const { lots, costMs } of rounds.sort(longestFirst)) {
    if (lightest().loadMs + costMs <= evenMs) give(lots);
    else loose.push(lots);
  }
  for (const lot of loose.flat().sort(longestFirst)) give([lot]);
  return hands.map(({ trials }, place) =>
    jobs.map((job) => ({ ...job, share: { index: place + 1, count, trials: trials.get(job) ?? [] } })),
  );
}

export function dealtTo({ index, count }: Shard, jobs: readonly Job[], firstMs = 0): Job[] {
  return deal(jobs, count, firstMs)[index - 1] as Job[];
}
