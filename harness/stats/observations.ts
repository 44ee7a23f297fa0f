import type { Trial } from "../results/trial.js";
import type { Levels } from "../study/factor.js";
import { cellKey } from "../study/plan.js";

/** One cell's measuring trials, by round. */
export type Rounds = ReadonlyMap<number, Trial>;

/** One metric's values, each with the round that it came from. */
export interface Sample {
  readonly rounds: number[];
  readonly values: number[];
}

const NO_ROUNDS: Rounds = new Map();

// The planner sees the same trials again after every round, and spelling their keys would be most of its work.
const keys = new WeakMap<Levels, string>();

function keyOf(factors: Levels): string {
  let key = keys.get(factors);
  if (key === undefined) {
    key = cellKey(factors);
    keys.set(factors, key);
  }
  return key;
}

/** The trials that enter comparisons, by cell. */
export class Observations {
  readonly #cells = new Map<string, { factors: Levels; rounds: Map<number, Trial> }>();

  constructor(trials: readonly Trial[]) {
    for (const trial of trials) {
      if (trial.purpose !== "measure") continue;
      const key = keyOf(trial.factors);
      let cell = this.#cells.get(key);
      if (cell === undefined) {
        cell = { factors: trial.factors, rounds: new Map() };
        this.#cells.set(key, cell);
      }
      if (!cell.rounds.has(trial.round)) cell.rounds.set(trial.round, trial);
    }
  }

  of(factors: Levels): Rounds {
    return this.#cells.get(keyOf(factors))?.rounds ?? NO_ROUNDS;
  }

  /** The cells that have a trial. */
  cells(): Levels[] {
    return [...this.#cells.values()].map((cell) => cell.factors);
  }
}

function measuredValue(trial: Trial | undefined, metric: string): number | undefined {
  const value = trial?.status === "ok" ? trial.metrics[metric] : undefined;
  return Number.isFinite(value) ? value : undefined;
}

export function sampleOf(trials: Rounds, metric: string): Sample {
  const sample: Sample = { rounds: [], values: [] };
  for (const trial of trials.values()) {
    const value = measuredValue(trial, metric);
    if (value === undefined) continue;
    sample.rounds.push(trial.round);
    sample.values.push(value);
  }
  return sample;
}

/** Both sides' values from the rounds in which both have one from the same machine, in the same order. */
export function pairedSamples(baseline: Rounds, candidate: Rounds, metric: string): [Sample, Sample] {
  const rounds: number[] = [];
  const baselineValues: number[] = [];
  const candidateValues: number[] = [];
  for (const trial of baseline.values()) {
    const baselineValue = measuredValue(trial, metric);
    const partner = candidate.get(trial.round);
    const candidateValue = measuredValue(partner, metric);
    if (baselineValue === undefined || candidateValue === undefined) continue;
    if (partner?.machine !== trial.machine) continue;
    rounds.push(trial.round);
    baselineValues.push(baselineValue);
    candidateValues.push(candidateValue);
  }
  return [
    { rounds, values: baselineValues },
    { rounds, values: candidateValues },
  ];
}

/** The trials of one side of a comparison, which has a cell for each file of a folder. */
export function tally(cells: readonly Rounds[]): { trials: number; failed: number } {
  const count = (status: Trial["status"]): number =>
    cells.reduce((sum, trials) => sum + countOf(trials.values(), status), 0);
  const failed = count("failed");
  return { trials: count("ok") + failed, failed };
}

export function countOf(trials: Iterable<Trial>, status: Trial["status"]): number {
  let count = 0;
  for (const trial of trials) if (trial.status === status) count++;
  return count;
}
