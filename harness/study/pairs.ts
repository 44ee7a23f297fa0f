import { groupBy } from "../report/selection.js";
import { type Choice, type ChosenCell, nameOf, REPEAT, repeatOf, setsOf } from "./cells.js";
import type { Levels } from "./factor.js";
import type { Pair } from "./plan.js";
import type { Level } from "./study.js";

/** Finds the baselines that agree with a candidate on every key that both have, without trying them all. */
function baselineFinder(
  baselines: readonly ChosenCell[],
  compare: string,
): (candidate: ChosenCell) => ChosenCell[] {
  const keysOf = ({ choices }: ChosenCell): string[] => [...choices.keys()].filter((key) => key !== compare);
  const shapes = [...groupBy(baselines, (cell) => JSON.stringify(keysOf(cell))).values()].map((cells) => ({
    cells,
    keys: cells.slice(0, 1).flatMap(keysOf),
    indexes: new Map<string, Map<string, ChosenCell[]>>(),
  }));
  return (candidate) =>
    shapes.flatMap(({ cells, keys, indexes }) => {
      const shared = keys.filter((key) => candidate.choices.has(key));
      const placeOf = ({ choices, cell }: ChosenCell): string =>
        [
          ...shared.map((key) => choices.get(key)?.index),
          cell.memberKey && cell.factors[cell.memberKey],
        ].join();
      const indexName = JSON.stringify(shared);
      const index = indexes.get(indexName) ?? groupBy(cells, placeOf);
      indexes.set(indexName, index);
      return index.get(placeOf(candidate)) ?? [];
    });
}

/** Each further level of the compared key against its first, in the order of the candidates. */
export function pairCells(cells: readonly ChosenCell[], compare: string, levels: readonly Level[]): Pair[] {
  const leftAside = new Set([
    compare,
    REPEAT,
    ...levels.flatMap((level) => Object.keys(setsOf(compare, level))),
  ]);
  const candidatesByName = groupBy(levels.slice(1), nameOf);
  // The compared level's copy is named only where two pairs would otherwise read the same.
  const tellsApart = ({ key, name }: Choice): boolean =>
    key !== compare || (candidatesByName.get(name)?.length ?? 0) > 1;

  function factorsOf(baseline: ChosenCell, candidate: ChosenCell): Levels {
    const shown = [baseline, candidate]
      .flatMap(({ cell }) => Object.entries(cell.factors))
      .filter(([name]) => !leftAside.has(name));
    const repeat = repeatOf(
      [...new Map([...baseline.choices, ...candidate.choices]).values()].filter(tellsApart),
    );
    return Object.fromEntries(repeat === undefined ? shown : [...shown, [REPEAT, repeat]]);
  }

  const baselinesFor = baselineFinder(
    cells.filter(({ choices }) => choices.get(compare)?.index === 0),
    compare,
  );
  return cells
    .filter(({ choices }) => (choices.get(compare)?.index ?? 0) > 0)
    .flatMap((candidate) =>
      baselinesFor(candidate).map((baseline) => ({
        factors: factorsOf(baseline, candidate),
        baseline: baseline.cell,
        candidate: candidate.cell,
      })),
    );
}
