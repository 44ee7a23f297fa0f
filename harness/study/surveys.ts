import { membersOf, nameOf, REPEAT } from "./cells.js";
import type { Levels } from "./factor.js";
import { cellKey, type Pair, type Plan } from "./plan.js";
import { keyThatSets } from "./planning.js";
import { type Pool, poolsOf, withoutKey } from "./pools.js";
import type { Schema, Study } from "./study.js";

/** One of the many of `Schema.across`, such as a site. */
export interface Subject {
  /** Unique in the study. */
  readonly name: string;
  /** One pair, or one for each file where another factor's level is a group. */
  readonly pool: Pool;
}

/** One candidate against its baseline on every subject, with the other factors equal. */
export interface Survey {
  readonly factors: Levels;
  readonly subjects: readonly [Subject, ...Subject[]];
}

/** In the study's order. A subject that is given twice counts once, with its first cells. */
export function surveysOf(study: Study, plan: Plan, { across }: Schema): Survey[] {
  const key = across && keyThatSets(study.factors, across.factor);
  if (across === undefined || key === undefined || key === plan.compare) return [];
  const memberKey = study.factors[key]?.map(membersOf).find((each) => each?.factor === across.factor)?.key;
  const pools = poolsOf(plan).flatMap((pool): Pool[] =>
    memberKey !== undefined && pool.memberKey === memberKey
      ? pool.pairs.map((pair) => ({ factors: pool.factors, pairs: [pair] }))
      : [pool],
  );

  const names = new Map<string, string>();
  const taken = new Set<string>();
  const surveys = new Map<string, { factors: Levels; subjects: [Subject, ...Subject[]] }>();
  for (const pool of pools) {
    const [pair] = pool.pairs;
    const identity = pair.baseline.settings[across.factor];
    if (identity === undefined) continue;
    const member = memberKey === undefined ? undefined : pair.factors[memberKey];
    const name = names.get(identity) ?? freeName(pair.factors[across.factor] ?? identity, member, taken);
    names.set(identity, name);
    taken.add(name);

    const others = withoutKey(withoutKey(pool.factors, key), across.factor);
    const factors = withoutCopyOf(key, others, pair, study, plan.compare);
    const place = JSON.stringify([pair.candidate.factors[plan.compare], cellKey(factors)]);
    const survey = surveys.get(place);
    if (survey === undefined) surveys.set(place, { factors, subjects: [{ name, pool }] });
    else if (survey.subjects.every((each) => each.name !== name)) survey.subjects.push({ name, pool });
  }
  return [...surveys.values()];
}

function freeName(level: string, member: string | undefined, taken: ReadonlySet<string>): string {
  if (member !== undefined && !taken.has(member)) return member;
  const full = member === undefined ? level : `${level}/${member}`;
  let name = full;
  for (let copy = 2; taken.has(name); copy++) name = `${full} (${copy})`;
  return name;
}

/** `repeat` holds a number for each key that repeats a level. That of `key` must not split a survey. */
function withoutCopyOf(key: string, factors: Levels, pair: Pair, study: Study, compare: string): Levels {
  const copies = factors[REPEAT]?.split(".");
  if (copies === undefined) return factors;
  const repeating = Object.entries({ ...pair.baseline.factors, ...pair.candidate.factors })
    .filter(([name, level]) => {
      const levels = Object.hasOwn(study.factors, name) ? (study.factors[name] ?? []) : [];
      return levels.slice(name === compare ? 1 : 0).filter((each) => nameOf(each) === level).length > 1;
    })
    .map(([name]) => name);
  const rest = copies.filter((_, index) => repeating[index] !== key);
  return rest.length === 0 ? withoutKey(factors, REPEAT) : { ...factors, [REPEAT]: rest.join(".") };
}
