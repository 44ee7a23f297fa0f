import { InputError } from "../errors.js";
import { type ChosenCell, expandCells, membersOf, nameOf, setsOf } from "./cells.js";
import { unknownName } from "./nearest.js";
import { pairCells } from "./pairs.js";
import type { Plan, UnsupportedCell } from "./plan.js";
import { quoted } from "./quoted.js";
import type { Level, Schema, Study } from "./study.js";

/** The key whose levels set a declared factor: the factor itself, or a key with named levels. */
export function keyThatSets(factors: Study["factors"], name: string): string | undefined {
  return Object.entries(factors).find(
    ([key, levels]) => key === name || levels.some((level) => Object.hasOwn(setsOf(key, level), name)),
  )?.[0];
}

/** A pooled comparison pairs each file with itself, so every side needs the same ones. */
function requireSameMembers(compare: string, levels: readonly Level[]): readonly Level[] {
  const group = levels.find(membersOf);
  if (group === undefined) return levels;
  const namesIn = (level: Level): string => JSON.stringify(membersOf(level)?.files.map(({ name }) => name));
  const other = levels.find((level) => namesIn(level) !== namesIn(group));
  if (other === undefined) return levels;
  const unit = membersOf(group)?.key;
  throw new InputError(
    `cannot compare ${quoted(compare)}: ${quoted(nameOf(group))} is a group, and ${quoted(nameOf(other))} has no ${unit}s of the same names to pair with it`,
    `Compare another factor, or give single ${unit}s as the levels.`,
  );
}

/** A pooled comparison has one unit, and a cell one `memberKey`. */
function refuseCrossedGroups(factors: Study["factors"]): void {
  const [first, second] = Object.entries(factors).flatMap(([key, levels]) => {
    const group = levels.find(membersOf);
    return group === undefined ? [] : [{ key, name: quoted(nameOf(group)) }];
  });
  if (first === undefined || second === undefined) return;
  throw new InputError(
    `${first.key} ${first.name} and ${second.key} ${second.name} are both groups, and a study can pool over one factor only`,
    `Give ${first.key} or ${second.key} as a list of single levels.`,
  );
}

/** The levels of the key to compare. Throws an `InputError` if the study has no such key, or cannot be paired. */
export function comparedLevels(factors: Study["factors"], compare: string, schema: Schema): readonly Level[] {
  refuseCrossedGroups(factors);
  const levels = Object.hasOwn(factors, compare) ? factors[compare] : undefined;
  if (levels !== undefined) return requireSameMembers(compare, levels);
  const key = keyThatSets(factors, compare);
  if (key !== undefined) {
    throw new InputError(
      `cannot compare ${quoted(compare)} alone: the levels of ${quoted(key)} set it`,
      `Compare ${quoted(key)}.`,
    );
  }
  const factor = schema.factors.find(({ name }) => name === compare);
  if (factor === undefined) throw unknownName("factor to compare", compare, Object.keys(factors));
  throw new InputError(
    `cannot compare ${quoted(compare)}: no cell of the study has it`,
    factor.only === undefined ? "Give its levels." : `It needs ${factor.only.needs}.`,
  );
}

/** Spells a study out. The cells do not depend on what is compared, so a finished run can be paired anew. */
export function planStudy(study: Study, schema: Schema): Plan {
  const levels = comparedLevels(study.factors, study.compare, schema);
  const supported: ChosenCell[] = [];
  const unsupported: UnsupportedCell[] = [];
  for (const chosen of expandCells(study.factors, schema)) {
    const reason = schema.unsupported(chosen.cell.settings);
    if (reason === undefined) supported.push(chosen);
    else unsupported.push({ factors: chosen.cell.factors, reason });
  }
  return {
    compare: study.compare,
    cells: supported.map(({ cell }) => cell),
    pairs: pairCells(supported, study.compare, levels),
    unsupported,
  };
}
