import { createHash } from "node:crypto";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";
import type { Cell } from "./factor.js";
import { cellKey, type Plan, type PlannedTrial } from "./plan.js";

/** Safe as a folder name whatever the levels are called, and the same on every machine. */
export function trialId(cell: Pick<Cell, "factors">, round: number, purpose: string): string {
  const hash = createHash("sha256")
    .update(JSON.stringify([cellKey(cell.factors), round, purpose]))
    .digest("hex");
  return `r${String(round).padStart(3, "0")}-${hash.slice(0, 12)}`;
}

// The state is a hash, because the generator's first draws from neighbouring seeds are much alike.
function generatorFor(seed: number, round: number): RandomGenerator {
  const hash = createHash("sha256").update(`order ${seed} ${round}`).digest();
  return xoroshiro128plusFromState([0, 4, 8, 12].map((offset) => hash.readInt32BE(offset)));
}

function shuffled<T>(items: readonly T[], generator: RandomGenerator): T[] {
  const result = [...items];
  for (let last = result.length - 1; last > 0; last--) {
    const other = uniformInt(generator, 0, last);
    [result[last], result[other]] = [result[other] as T, result[last] as T];
  }
  return result;
}

/** The cells that pairs link, directly or through a shared cell. A cell in no pair is a group by itself. */
export function comparedGroups({ cells, pairs }: Plan): Cell[][] {
  return linkedGroups(
    cells,
    pairs.map(({ baseline, candidate }) => [baseline, candidate]),
  );
}

export function linkedGroups(cells: readonly Cell[], links: readonly (readonly [Cell, Cell])[]): Cell[][] {
  const groupOf = new Map(cells.map((cell) => [cellKey(cell.factors), [cell]]));
  for (const [one, other] of links) {
    const first = groupOf.get(cellKey(one.factors));
    const second = groupOf.get(cellKey(other.factors));
    if (first === undefined || second === undefined || first === second) continue;
    const [larger, smaller] = first.length >= second.length ? [first, second] : [second, first];
    for (const cell of smaller) {
      larger.push(cell);
      groupOf.set(cellKey(cell.factors), larger);
    }
  }
  return [...new Set(groupOf.values())];
}

/** One trial of every cell. Compared cells run back to back, so that drift cancels in a pair. */
export function roundOf(plan: Plan, seed: number, round: number): PlannedTrial[] {
  const generator = generatorFor(seed, round);
  return shuffled(comparedGroups(plan), generator)
    .flatMap((group) => shuffled(group, generator))
    .map((cell) => ({ id: trialId(cell, round, "measure"), cell, round, purpose: "measure" }));
}
