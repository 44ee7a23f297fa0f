import type { Levels } from "./factor.js";
import { cellKey, type Pair, type Plan } from "./plan.js";

/** The pairs that make one comparison: a single pair, or one for each file of a folder. */
export interface Pool {
  /** Without the file's name. */
  readonly factors: Levels;
  readonly pairs: readonly [Pair, ...Pair[]];
  /** For a folder: the key that names each pair's file. */
  readonly memberKey?: string;
}

export function withoutKey(factors: Levels, key: string): Levels {
  return Object.fromEntries(Object.entries(factors).filter(([name]) => name !== key));
}

/** In the order of their first pairs. */
export function poolsOf({ pairs, compare }: Plan): Pool[] {
  const pools: Pool[] = [];
  const open = new Map<string, Pair[]>();
  for (const pair of pairs) {
    const { memberKey } = pair.baseline;
    if (memberKey === undefined) {
      pools.push({ factors: pair.factors, pairs: [pair] });
      continue;
    }
    const factors = withoutKey(pair.factors, memberKey);
    const key = JSON.stringify([pair.candidate.factors[compare], cellKey(factors)]);
    if (open.get(key)?.push(pair) !== undefined) continue;
    const members: [Pair, ...Pair[]] = [pair];
    open.set(key, members);
    pools.push({ factors, pairs: members, memberKey });
  }
  return pools;
}
