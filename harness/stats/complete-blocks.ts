import type { Metric } from "../study/metric.js";
import { type Rounds, sampleOf } from "./observations.js";
import { type Scale, scaleFor } from "./scale.js";
import { average } from "./student.js";

/** One metric's values in a design, arranged so that whatever a block shares drops out of every effect. */
export interface Blocks {
  readonly scale: Scale;
  /** On the scale: for each block, a value for each cell. */
  readonly values: readonly (readonly number[])[];
  /** How many blocks there would be, had every one that was begun been complete. */
  readonly begun: number;
}

/** A round that lacks one cell is left out whole: the rest of it would confuse the round with the effects. */
function completeRounds(cells: readonly Rounds[], metric: Metric): number[][] {
  const byRound = new Map<number, number[]>();
  for (const trials of cells) {
    const { rounds, values } = sampleOf(trials, metric.name);
    for (const [index, round] of rounds.entries()) {
      const value = values[index] as number;
      if (byRound.get(round)?.push(value) === undefined) byRound.set(round, [value]);
    }
  }
  const isOfOneMachine = (round: number): boolean =>
    cells.every((trials) => trials.get(round)?.machine === cells[0]?.get(round)?.machine);
  return [...byRound]
    .filter(([round]) => isOfOneMachine(round))
    .sort(([a], [b]) => a - b)
    .map(([, values]) => values)
    .filter(({ length }) => length === cells.length);
}

/** A block is a round or, where the design is pooled over a folder, one file's mean over its complete rounds. */
export function completeBlocks(
  members: readonly (readonly Rounds[])[],
  metric: Metric,
  isPooled: boolean,
): Blocks {
  const complete = members.map((cells) => completeRounds(cells, metric));
  const scale = scaleFor(metric, complete.flat(2));
  const scaled = complete.map((rounds) => rounds.map((round) => round.map(scale.to)));
  if (!isPooled) {
    const begun = new Set(members.flat().flatMap((trials) => [...trials.keys()])).size;
    return { scale, values: scaled.flat(), begun };
  }
  const values = scaled
    .filter(({ length }) => length > 0)
    .map((rounds) =>
      (rounds[0] ?? []).map((_, cell) => average(rounds.map((round) => round[cell] as number))),
    );
  return { scale, values, begun: members.length };
}
