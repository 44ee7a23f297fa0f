import type { CellBottleneck } from "../bottleneck/cause.js";
import { criticalT } from "../stats/student.js";
import type { Levels } from "../study/factor.js";
import { nameOf, type Remedy } from "./cures.js";
import { type Answer, type Ask, type Gain, lastOf, type Result, type Side } from "./inquiry.js";

export const FEWEST_ROUNDS = 3;
const MOST_CONFIRMING_ROUNDS = 8;
/** A cure that gains less is not worth a line of configuration. */
const LEAST_GAIN = 1.02;
/** The best of many is often only the luckiest, and one bad trial can hide a real gain. */
const MOST_CONFIRMATIONS = 2;

export interface Tried extends Remedy, Omit<Result, "name"> {
  /** The latest, on fresh rounds. Present for those that did best. */
  readonly confirmation?: { readonly folder: string; readonly gain: Gain | null };
}

/** One limit, and the cures that were tried against it. */
export interface Step {
  readonly size: string;
  readonly goodputMbps: number | null;
  readonly bottleneck: CellBottleneck;
  readonly folder: string;
  /** The largest gain first. */
  readonly cures: readonly Tried[];
  /** Null where no gain held up on fresh rounds. */
  readonly kept: Remedy | null;
}

/** Enough for an interval to exclude 1, if the gain and the noise stay as they were. */
export function roundsToConfirm({ n, ratio, ci95 }: Gain): number {
  if (ci95 === null) return MOST_CONFIRMING_ROUNDS;
  const deviation = (Math.log(ci95[1] / ratio) * Math.sqrt(n)) / criticalT(0.05, n - 1);
  for (let rounds = FEWEST_ROUNDS; rounds < MOST_CONFIRMING_ROUNDS; rounds++) {
    // With half as much again, since a gain that was picked as the best tends to shrink.
    if ((1.5 * criticalT(0.05, rounds - 1) * deviation) / Math.sqrt(rounds) < Math.log(ratio)) return rounds;
  }
  return MOST_CONFIRMING_ROUNDS;
}

/** By the latest measurement of each. */
export function mostPromising(cures: readonly Tried[]): { cure: Tried; gain: Gain } | undefined {
  return cures
    .flatMap((cure) => {
      const { gain } = cure.confirmation ?? cure;
      return gain !== null && gain.ratio >= LEAST_GAIN && cure.errors.length === 0 ? [{ cure, gain }] : [];
    })
    .sort((a, b) => b.gain.ratio - a.gain.ratio)[0];
}

export interface Attempt {
  readonly number: number;
  /** The protocol, the size and the cures kept so far. */
  readonly sets: Levels;
  readonly bottleneck: CellBottleneck;
  readonly remedies: readonly Remedy[];
  readonly rounds: number;
  /** Whether there is time for so many trials more. */
  hasTimeFor(trialCount: number): boolean;
}

/** Ranks the cures, and keeps the best whose gain holds on fresh rounds. `after` is that second run. */
export async function takeStep(ask: Ask, attempt: Attempt): Promise<{ step: Step; after?: Answer }> {
  const { number, sets, bottleneck, remedies } = attempt;
  const sidesOf = (tried: readonly Remedy[]): Side[] => [
    { name: "before", sets },
    ...tried.map((remedy) => ({ name: nameOf(remedy), sets: { ...sets, [remedy.factor]: remedy.level } })),
  ];
  const { folder, results } = await ask({
    name: `step-${number}-cures`,
    title: `step ${number}: trying the cures`,
    sides: sidesOf(remedies),
    rounds: attempt.rounds,
  });
  const cures: Tried[] = remedies
    .flatMap((remedy) =>
      results
        .filter(({ name }) => name === nameOf(remedy))
        .map(({ name: _, ...result }) => ({ ...remedy, ...result })),
    )
    .sort((a, b) => (b.gain?.ratio ?? 0) - (a.gain?.ratio ?? 0));
  const step = {
    size: sets.size ?? "",
    goodputMbps: results[0]?.goodputMbps ?? null,
    bottleneck,
    folder,
    cures,
  };

  for (let count = 0; count < MOST_CONFIRMATIONS; count++) {
    const best = mostPromising(cures);
    if (best === undefined) break;
    const { cure } = best;
    const rounds = Math.max(attempt.rounds, roundsToConfirm(best.gain));
    if (count > 0 && !attempt.hasTimeFor(2 * rounds)) break;
    const after = await ask({
      name: `step-${number}-confirm`,
      title: `step ${number}: confirming ${nameOf(cure)}`,
      sides: sidesOf([cure]),
      rounds,
    });
    const { gain, errors } = lastOf(after);
    cures[cures.indexOf(cure)] = { ...cure, errors, confirmation: { folder: after.folder, gain } };
    if (gain?.ci95 && gain.ci95[0] > 1 && gain.ratio >= LEAST_GAIN && errors.length === 0) {
      const { factor, level, where, line } = cure;
      return { step: { ...step, kept: { factor, level, where, line } }, after };
    }
  }
  return { step: { ...step, kept: null } };
}
