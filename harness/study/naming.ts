import { REPEAT } from "./cells.js";
import type { Factor, Levels } from "./factor.js";
import type { Schema, Study } from "./study.js";

/** The value that the text is the canonical spelling of. Any other text is a name that the user chose. */
export function canonicalValue<T>(factor: Factor<T>, text: string): T | undefined {
  try {
    const value = factor.parse(text);
    return factor.canonical(value) === text ? value : undefined;
  } catch {
    return undefined;
  }
}

/** "1 Gbit/s" for a canonical level, and the user's own text for a named one. */
export function levelLabel(schema: Schema, factorName: string, level: string): string {
  if (factorName === REPEAT) return `${REPEAT} ${level}`;
  const factor = schema.factors.find(({ name }) => name === factorName);
  const value = factor && canonicalValue(factor, level);
  return factor === undefined || value === undefined ? level : factor.label(value);
}

/** "chromium, 500 MB, 1 Gbit/s": the user's own keys, the declared factors in order, then the repeat. */
export function describeLevels(schema: Schema, factors: Levels, only?: readonly string[]): string {
  // A group's file shares its factor's rank, and follows it as it does in a cell.
  const rank = (key: string): number =>
    key === REPEAT
      ? schema.factors.length
      : schema.factors.findIndex(({ name, files }) => name === key || files?.memberKey === key);
  return Object.entries(factors)
    .filter(([key]) => only === undefined || only.includes(key))
    .sort(([a], [b]) => rank(a) - rank(b))
    .map(([key, level]) => levelLabel(schema, key, level))
    .join(", ");
}

/**
 * The factors that tell cells apart. One that some cells lack counts only if it has several levels,
 * since its presence follows from other factors.
 */
export function varyingFactors(cells: readonly { readonly factors: Levels }[]): string[] {
  const seen = new Map<string, Set<string>>();
  for (const { factors } of cells) {
    for (const [key, level] of Object.entries(factors))
      seen.set(key, (seen.get(key) ?? new Set<string>()).add(level));
  }
  return [...seen].filter(([, levels]) => levels.size > 1).map(([key]) => key);
}

/** As `varyingFactors`, without those that a named level sets, since its name stands for them. */
export function namingFactors(
  cells: readonly { readonly factors: Levels }[],
  study: Pick<Study, "factors">,
  schema: Schema,
): string[] {
  const isSetByName = (key: string): boolean =>
    !(key in study.factors) && schema.factors.some(({ name }) => name === key);
  return varyingFactors(cells).filter((key) => !isSetByName(key));
}
