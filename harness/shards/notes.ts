import { counted, firstFew, listed, whole } from "../report/prose.js";
import { groupBy } from "../report/selection.js";
import type { Run } from "../results/run.js";
import type { Observations } from "../stats/observations.js";
import { machineTraits } from "../stats/run-differences.js";
import { cellKey, type Plan } from "../study/plan.js";
import { sum } from "../trial/reading.js";
import { machinesOf } from "./machines.js";
import { pendingOf, shardName } from "./shard.js";

const MOST_NAMED = 20;

/** Of a merge: the shards that it was not given, and those that were cut off. */
function gapNotes(runs: readonly Run[]): string[] {
  const shares = runs.flatMap(({ header, trials }) =>
    (header.merged ?? []).map((share) => ({ ...share, pending: pendingOf(share, trials) })),
  );
  const count = shares[0]?.count ?? 0;
  const byIndex = groupBy(shares, ({ index }) => index);
  const absent = Array.from({ length: count }, (_, place) => place + 1).filter(
    (index) => !byIndex.has(index),
  );
  const cutOff = [...byIndex].flatMap(([index, own]) => {
    const pending = sum(own.map((share) => share.pending));
    const total = counted(sum(own.map(({ trials }) => trials.length)), "trial");
    return pending === 0 ? [] : [`${shardName({ index, count })} lacks ${whole(pending)} of its ${total}`];
  });
  const [subject, verb] = absent.length === 1 ? ["Shard", "is"] : ["Shards", "are"];
  return [
    ...(absent.length > 0 ? [`${subject} ${listed(absent.map(String))} of ${count} ${verb} missing.`] : []),
    ...(cutOff.length > 0 ? [`Cut off before the end: ${firstFew(cutOff, MOST_NAMED)}.`] : []),
  ];
}

/** Whether every cell has as many trials on each machine as every other cell. */
function isEven({ trials }: Run): boolean {
  const measured = trials.filter(({ purpose }) => purpose === "measure");
  const mixes = [...groupBy(measured, ({ factors }) => cellKey(factors)).values()].map((own) =>
    own
      .map(({ machine }) => machine)
      .sort()
      .join(),
  );
  return new Set(mixes).size <= 1;
}

function unlikeMachineNotes(runs: readonly Run[]): string[] {
  const facts = machinesOf(runs).map(({ environment }) => machineTraits(environment));
  const differing = [...new Set(facts.flatMap((each) => [...each.keys()]))].filter(
    (what) => new Set(facts.map((each) => each.get(what))).size > 1,
  );
  if (differing.length === 0) return [];
  return [
    `The machines differ in ${listed(differing)}. Both trials of a pair ran on one machine, so a ratio is a mean over the machines.`,
    ...(runs.length === 1 && runs.every(isEven)
      ? []
      : [
          "Not every cell ran equally often on each machine, so a difference between two cells that are no pair, as along a sweep, may be the machines'.",
        ]),
  ];
}

/** Sentences on a run, or on the runs of a suite, that is a shard or is merged from shards. */
export function shardNotes(runs: readonly Run[], isUnfinished: boolean): string[] {
  const shard = runs[0]?.header.share;
  const hasGate = runs.some(({ header }) => header.study.failOn.length > 0);
  const isEmpty = runs.every(({ header }) => header.share?.trials.length === 0);
  const own = shard && [
    isEmpty
      ? `This is ${shardName(shard)}, which has no trial: there are fewer blocks than shards.`
      : `This is ${shardName(shard)}, and its figures cover its own trials alone.`,
    `\`quicgap merge\` joins the shards${hasGate ? ", and judges the gate" : ""}.`,
  ];
  return [
    ...(own ? [own.join(" ")] : []),
    ...(isUnfinished ? gapNotes(runs) : []),
    ...unlikeMachineNotes(runs),
  ];
}

/** After a resume on another machine, or where a run is paired by another factor than it was split by. */
export function splitPairNotes({ pairs }: Plan, seen: Observations): string[] {
  const count = sum(
    pairs.map(({ baseline, candidate }) => {
      const partners = seen.of(candidate.factors);
      return [...seen.of(baseline.factors).values()].filter(
        ({ round, machine }) => partners.has(round) && partners.get(round)?.machine !== machine,
      ).length;
    }),
  );
  if (count === 0) return [];
  return [`The comparisons leave out ${counted(count, "pair")} whose two trials ran on different machines.`];
}
