import type { Budget } from "./budget.js";
import type { Bottleneck } from "./cause.js";
import type { Signs } from "./signs.js";

/** Gives a verdict if its own evidence is enough for one. */
export type Rule = (signs: Signs, budget: Budget) => Bottleneck | undefined;

export function percentOf(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export function unknown(reason: string, next: string, figures: Bottleneck["figures"] = {}): Bottleneck {
  return { cause: "unknown", reason, figures, next };
}
