import type { Trial } from "../results/trial.js";

/** A trial's warning. Stored runs are recognised by this text, so it stays as it is. */
export const UNTIMED = "The server's CPU was emulated, so the timings mean nothing.";

export function isUntimed(trials: readonly Pick<Trial, "warnings">[]): boolean {
  return trials.some(({ warnings }) => warnings.includes(UNTIMED));
}
