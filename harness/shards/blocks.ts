import type { Job } from "../run/job.js";
import { MOST_FACTORS } from "../stats/factorial.js";
import { twoLevelDesigns } from "../stats/two-level-designs.js";
import type { Cell } from "../study/factor.js";
import { cellKey, type PlannedTrial } from "../study/plan.js";
import { linkedGroups } from "../study/rounds.js";

/** The cells whose trials of one round an analysis sets against each other: pairs, and two-level designs. */
export function blocksOf({ study, plan, schema }: Job): Cell[][] {
  const supported = new Set(plan.cells.map(({ factors }) => cellKey(factors)));
  const designs = twoLevelDesigns(study, schema)
    .filter(({ isCrossed, design }) => isCrossed && design.length <= MOST_FACTORS)
    .flatMap(({ members }) => members)
    .filter((cells) => cells.every(({ factors }) => supported.has(cellKey(factors))));
  return linkedGroups(plan.cells, [
    ...plan.pairs.map(({ baseline, candidate }) => [baseline, candidate] as const),
    ...designs.flatMap(([first, ...rest]) => rest.map((cell) => [first as Cell, cell] as const)),
  ]);
}

type Placed = Pick<PlannedTrial, "round" | "purpose"> & Pick<Cell, "factors">;

/** Gives the same text for trials that have to come from one shard: a block's, in one round and for one purpose. */
export function blockNamer(job: Job): (trial: Placed) => string {
  const numbers = new Map(
    blocksOf(job).flatMap((cells, number) => cells.map(({ factors }) => [cellKey(factors), number] as const)),
  );
  return ({ purpose, round, factors }) =>
    `${purpose} ${round} ${numbers.get(cellKey(factors)) ?? cellKey(factors)}`;
}
