import type { Factor, FactorFamily, Levels } from "../../harness/study/factor.js";

export type Literal = number | boolean | string;

export function parseLiteral(text: string): Literal {
  const word = text.trim();
  if (/^(true|false)$/i.test(word)) return word.toLowerCase() === "true";
  const isNumber = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(word) && Number.isFinite(Number(word));
  return isNumber ? Number(word) : word;
}

/** A factor whose levels go to a script: as numbers or truth values where they spell one, and else as text. */
export function literalFactor(name: string, help: string): Factor<Literal> {
  return {
    name,
    help,
    defaults: [],
    parse: parseLiteral,
    canonical: String,
    label: (value) => `${name}=${value}`,
  };
}

/** The cell's values of a family, by their names without its prefix. */
export function familyValues(settings: Levels, { prefix }: FactorFamily): [name: string, value: Literal][] {
  return Object.entries(settings)
    .filter(([name]) => name.startsWith(`${prefix}.`))
    .map(([name, level]) => [name.slice(prefix.length + 1), parseLiteral(level)]);
}
