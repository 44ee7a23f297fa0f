import type { Levels } from "../study/factor.js";
import { poolsOf } from "../study/pools.js";
import { foremostGroups, groupKey } from "./groups.js";
import type { Outline } from "./outline.js";
import { evenlySpaced } from "./selection.js";

const MOST_TIMELINES = 8;

/** The cells whose trials are drawn together. */
export interface Subject {
  readonly title: string;
  readonly names: readonly string[];
  /** One entry, or one for each trace of a group. */
  readonly choices: readonly (readonly Levels[])[];
  readonly memberKey?: string | undefined;
}

export function timelineSubjects({ plan, groups, loneCells, headline, titles }: Outline): Subject[] {
  const choices = new Map(
    poolsOf(plan).map(({ factors, pairs }) => [
      groupKey(factors, pairs[0].baseline.factors[plan.compare], pairs[0].candidate.factors[plan.compare]),
      pairs.map(({ baseline, candidate }) => [baseline.factors, candidate.factors]),
    ]),
  );
  const compared = foremostGroups(groups, headline, MOST_TIMELINES).map((group) => ({
    title: titles.comparison(group),
    names: titles.sides(group.baseline, group.candidate),
    memberKey: group.unit,
    choices: choices.get(groupKey(group.factors, group.baseline, group.candidate)) ?? [],
  }));
  const lone = evenlySpaced(loneCells, MOST_TIMELINES - compared.length).map(({ factors }) => ({
    title: titles.cell(factors),
    names: [],
    choices: [[factors]],
  }));
  return [...compared, ...lone];
}
