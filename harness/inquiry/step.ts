import type { CellBottleneck } from "../bottleneck/cause.js";
import { criticalT } from "../stats/student.js";
import type { Levels } from "../study/factor.js";
import { levelsOf, nameOf, type Remedy } from "./cures.js";
import { type Answer, type Ask, type Gain, lastOf, type Result, type Side } from "./inquiry.js";

export const FEWEST_ROUNDS = 3;
const MOST_CONFIRMING_ROUNDS = 8;
/** A cure that gains less is not worth a line of configuration. */
const LEAST_GAIN = 1.02;
/** The best of many is often only the luckiest, and one bad trial can hide a real gain. */
const MOST_CONFIRMATIONS = 2;
/** A ranking that finds no gain, but cannot rule out one of this size, was too noisy to give up on. */
const LARGE_GAIN = 1.2;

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
  /** The run that tried cures in pairs, if any did, and its own baseline. */
  readonly pairs?: { readonly folder: string; readonly goodputMbps: number | null };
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
  /** What fits the limit that is left with this remedy. */
  remediesAfter(remedy: Remedy, left: CellBottleneck): Remedy[];
  readonly rounds: number;
  /** Whether there is time for so many trials more. */
  hasTimeFor(trialCount: number): boolean;
}

function sidesOf({ sets }: Attempt, tried: readonly Remedy[]): Side[] {
  return [
    { name: "before", sets },
    ...tried.map((remedy) => ({ name: nameOf(remedy), sets: { ...sets, ...levelsOf([remedy]) } })),
  ];
}

function triedIn({ results }: Answer, remedies: readonly Remedy[]): Tried[] {
  return remedies.flatMap((remedy) =>
    results
      .filter(({ name }) => name === nameOf(remedy))
      .map(({ name: _, ...result }) => ({ ...remedy, ...result })),
  );
}

/** A cure may lift its limit and gain nothing, because it runs into another. Fewer ACKs need a larger window. */
function pairsOf(attempt: Attempt, cures: readonly Tried[]): Remedy[] {
  if (cures.some(({ gain }) => (gain?.ci95?.[0] ?? 0) > 1)) return [];
  return cures.flatMap(({ factor, level, where, line, gain, bottleneck: left }) => {
    if (gain === null || left === null || gain.ratio >= LEAST_GAIN || left.cause === attempt.bottleneck.cause)
      return [];
    // Noise alone can leave a verdict open.
    if (left.cause === "unknown" && (gain.ci95?.[1] ?? 1) >= 1) return [];
    const remedy = { factor, level, where, line };
    return attempt
      .remediesAfter(remedy, left)
      .filter((other) => cures.every((cure) => cure.factor !== other.factor))
      .map((companion) => ({ ...remedy, companion }));
  });
}

function isInconclusive(cures: readonly Tried[]): boolean {
  return mostPromising(cures) === undefined && cures.some(({ gain }) => (gain?.ci95?.[1] ?? 0) >= LARGE_GAIN);
}

async function rankCures(ask: Ask, attempt: Attempt): Promise<Omit<Step, "kept">> {
  const { number, sets, bottleneck, remedies, rounds } = attempt;
  const tryOut = (what: string, tried: readonly Remedy[], roundCount = rounds): Promise<Answer> =>
    ask({
      name: `step-${number}-${what}`,
      title: `step ${number}: trying ${what}`,
      sides: sidesOf(attempt, tried),
      rounds: roundCount,
    });
  const first = await tryOut("cures", remedies);
  const triesAgain =
    isInconclusive(triedIn(first, remedies)) &&
    attempt.hasTimeFor((remedies.length + 1) * 2 * rounds + 2 * FEWEST_ROUNDS);
  const alone = triesAgain ? await tryOut("cures", remedies, 2 * rounds) : first;
  const cures = triedIn(alone, remedies);
  const pairs = pairsOf(attempt, cures);
  const fits = pairs.length > 0 && attempt.hasTimeFor((pairs.length + 1) * rounds + 2 * FEWEST_ROUNDS);
  const together = fits ? await tryOut("pairs", pairs) : undefined;
  return {
    size: sets.size ?? "",
    goodputMbps: alone.results[0]?.goodputMbps ?? null,
    bottleneck,
    folder: alone.folder,
    ...(together && {
      pairs: { folder: together.folder, goodputMbps: together.results[0]?.goodputMbps ?? null },
    }),
    cures: [...cures, ...(together ? triedIn(together, pairs) : [])].sort(
      (a, b) => (b.gain?.ratio ?? 0) - (a.gain?.ratio ?? 0),
    ),
  };
}

/** Ranks the cures, and keeps the best whose gain holds on fresh rounds. `after` is that second run. */
export async function takeStep(ask: Ask, attempt: Attempt): Promise<{ step: Step; after?: Answer }> {
  const { number } = attempt;
  const ranked = await rankCures(ask, attempt);
  const cures = [...ranked.cures];
  const step = { ...ranked, cures };
  for (let count = 0; count < MOST_CONFIRMATIONS; count++) {
    const best = mostPromising(cures);
    if (best === undefined) break;
    const { cure } = best;
    const rounds = Math.max(attempt.rounds, roundsToConfirm(best.gain));
    if (count > 0 && !attempt.hasTimeFor(2 * rounds)) break;
    const after = await ask({
      name: `step-${number}-confirm`,
      title: `step ${number}: confirming ${nameOf(cure)}`,
      sides: sidesOf(attempt, [cure]),
      rounds,
    });
    const { gain, errors } = lastOf(after);
    cures[cures.indexOf(cure)] = { ...cure, errors, confirmation: { folder: after.folder, gain } };
    if (gain?.ci95 && gain.ci95[0] > 1 && gain.ratio >= LEAST_GAIN && errors.length === 0) {
      const { factor, level, where, line, companion } = cure;
      return {
        step: { ...step, kept: { factor, level, where, line, ...(companion && { companion }) } },
        after,
      };
    }
  }
  return { step: { ...step, kept: null } };
}
