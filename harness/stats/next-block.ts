import type { Trial } from "../results/trial.js";
import type { Cell } from "../study/factor.js";
import { cellKey, type Plan, type PlannedTrial } from "../study/plan.js";
import { roundOf } from "../study/rounds.js";
import type { Schema, Study } from "../study/study.js";
import { dueExtraTrials } from "./extra-trials.js";
import { Observations, type Rounds } from "./observations.js";
import { FEWEST_TO_STOP, type Group, groupsOf, isSettled, watchedIntervals } from "./precision.js";

/** What is left of a study. It follows from the finished trials alone, so a resumed run carries on alike. */
interface Outlook {
  /** The cells that have trials to run, each with those that it has finished. */
  readonly open: readonly { readonly cell: Cell; readonly done: Rounds }[];
  /** The earliest round with a trial to run; infinite when there is none. */
  readonly round: number;
  /** The last round that may still be reached. */
  readonly lastRound: number;
  readonly outOfTime: boolean;
}

/** The unfinished trials of the current round, in their shuffled order, and last the extra trials. Then empty. */
export function nextBlock(
  study: Study,
  plan: Plan,
  schema: Schema,
  finished: readonly Trial[],
): PlannedTrial[] {
  const outlook = outlookOf(study, plan, schema, finished);
  const measuring = trialsOf(outlook, plan, study.seed, outlook.round);
  return measuring.length > 0 ? measuring : dueExtraTrials(study, plan, finished);
}

/** Every trial that may still run, in order. Stopping can only shorten the list. */
export function pendingTrials(
  study: Study,
  plan: Plan,
  schema: Schema,
  finished: readonly Trial[],
): PlannedTrial[] {
  const outlook = outlookOf(study, plan, schema, finished);
  return [
    ...trialsOf(outlook, plan, study.seed, outlook.lastRound),
    ...dueExtraTrials(study, plan, finished),
  ];
}

/** The length of `pendingTrials` without the cost of listing them, and whether `maxTimeS` ended the run. */
export function progressOf(
  study: Study,
  plan: Plan,
  schema: Schema,
  finished: readonly Trial[],
): { pending: number; pendingExtra: number; outOfTime: boolean } {
  const { open, round: first, lastRound, outOfTime } = outlookOf(study, plan, schema, finished);
  const pendingExtra = dueExtraTrials(study, plan, finished).length;
  let pending = pendingExtra;
  for (const { done } of open) {
    for (let round = first; round <= lastRound; round++) if (!done.has(round)) pending++;
  }
  return { pending, pendingExtra, outOfTime };
}

function trialsOf(outlook: Outlook, plan: Plan, seed: number, untilRound: number): PlannedTrial[] {
  if (outlook.open.length === 0) return [];
  const open = new Map(outlook.open.map((each) => [cellKey(each.cell.factors), each]));
  const trials: PlannedTrial[] = [];
  for (let round = outlook.round; round <= untilRound; round++) {
    for (const trial of roundOf(plan, seed, round)) {
      const cell = open.get(cellKey(trial.cell.factors));
      if (cell && !cell.done.has(round)) trials.push(trial);
    }
  }
  return trials;
}

function outlookOf(study: Study, plan: Plan, schema: Schema, finished: readonly Trial[]): Outlook {
  const seen = new Observations(finished);
  const due = groupsOf(plan)
    .map((group) => ({ group, round: dueRound(group, study, schema, seen) }))
    .filter(({ round }) => round <= study.rounds);
  const round = due.reduce((earliest, each) => Math.min(earliest, each.round), Number.POSITIVE_INFINITY);
  const timeIsUpAfter = (last: number): boolean =>
    study.maxTimeS !== undefined && elapsedMsUntil(last, finished) >= study.maxTimeS * 1000;
  const outOfTime = due.length > 0 && round > 1 && timeIsUpAfter(round - 1);
  const lastRound = timeIsUpAfter(round) ? round : study.rounds;
  const open = due.flatMap(({ group }) => group.cells.map((cell) => ({ cell, done: seen.of(cell.factors) })));
  return { open: outOfTime ? [] : open, round, lastRound, outOfTime };
}

/** The first round that the group has not completed; infinite once `precision` has stopped it. */
function dueRound(group: Group, study: Study, schema: Schema, seen: Observations): number {
  const cells = group.cells.map((cell) => seen.of(cell.factors));
  let whole = 0;
  while (cells.every((done) => done.has(whole + 1))) whole++;
  const betweenRounds = cells.every((done) => done.size === whole);
  // A stopped group gains no trial, so judging its last round alone gives the answer that stopped it.
  const stopped =
    study.precision !== undefined &&
    betweenRounds &&
    whole >= FEWEST_TO_STOP &&
    isSettled(watchedIntervals(group, study, schema, seen), whole);
  return stopped ? Number.POSITIVE_INFINITY : whole + 1;
}

function elapsedMsUntil(lastRound: number, trials: readonly Trial[]): number {
  return trials.reduce(
    (sum, { purpose, round, elapsedMs }) =>
      purpose === "measure" && round <= lastRound ? sum + elapsedMs : sum,
    0,
  );
}
