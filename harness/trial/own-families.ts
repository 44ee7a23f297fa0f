import type { Factor, FactorFamily, Levels } from "../study/factor.js";
import type { Program, TrialContext } from "./plugin.js";

/** For a program with settings that cannot be listed. Each prefix is `NAME.something`. */
export interface WithFamilies {
  readonly families: readonly FactorFamily[];
}

/** The level of a family's factor that leaves the program as it is. */
export const UNSET = "unset";

export function familiesOf(program: Program & Partial<WithFamilies>): readonly FactorFamily[] {
  return program.families ?? [];
}

/** A factor whose levels are any text. */
export function textFactor(name: string, help: string): Factor<string> {
  return {
    name,
    help,
    defaults: [],
    parse: (text) => text.trim(),
    canonical: (text) => text,
    label: (text) => `${name}=${text}`,
  };
}

/** What the cell sets of a family, by the names without its prefix. */
export function givenIn(settings: Levels, { prefix }: FactorFamily): [name: string, level: string][] {
  return Object.entries(settings)
    .filter(([name, level]) => name.startsWith(`${prefix}.`) && level !== UNSET)
    .map(([name, level]) => [name.slice(prefix.length + 1), level]);
}

/** Throws, before anything is measured, if a program has not taken what the cell sets of its family. */
export function confirmFamily({ settings, evidence }: TrialContext, family: FactorFamily): void {
  for (const [member, level] of givenIn(settings, family)) {
    const name = `${family.prefix}.${member}`;
    const effect = family.factor(name).effect?.(settings, evidence);
    if (effect?.holds === false) throw new Error(`${name}=${level} took no effect: ${effect.seen}`);
  }
}
