import type { Figure, Findings } from "../scorecard/findings.js";
import { nameOf, setsOf } from "../study/cells.js";
import { errorAt, placed } from "../study/draft.js";
import { unknownName } from "../study/nearest.js";
import { quoted } from "../study/quoted.js";
import type { Schema, Study } from "../study/study.js";

export interface Scorable {
  readonly study: string;
  readonly checked: Study;
  readonly schema: Schema;
}

function canonicalOf(schema: Schema, name: string, level: string): string {
  const factor = schema.factors.find((each) => each.name === name);
  try {
    return factor ? factor.canonical(factor.parse(level)) : level;
  } catch {
    return level;
  }
}

/** Sides that leave a factor open, or overlap, would pair trials that are no pair. */
function sidesProblem({ baseline, candidate, select, rows }: Figure): string | undefined {
  const keys = Object.keys({ ...baseline, ...candidate });
  const lone = keys.find((key) => !(key in baseline && key in candidate));
  if (lone !== undefined)
    return `baseline and candidate have to set the same factors, and only one sets ${quoted(lone)}`;
  if (keys.every((key) => baseline[key] === candidate[key])) return "baseline and candidate are the same";
  const selected = keys.find((key) =>
    [select, ...rows.map((row) => row.select)].some((levels) => key in levels),
  );
  return selected && `${quoted(selected)} tells baseline from candidate, so it cannot be selected too`;
}

/**
 * Refuses the slips that would leave a row empty after hours of trials. A level or a study that the suite lacks is
 * none, since a short suite may share its findings with a long one.
 */
export function checkFindings({ figures }: Findings, path: string, entries: readonly Scorable[]): void {
  for (const figure of figures) {
    const place = { where: `${path}, ${figure.where}` };
    const problem = sidesProblem(figure);
    if (problem !== undefined) throw errorAt(place, problem);
    for (const { checked, schema } of entries.filter(({ study }) => study === figure.study)) {
      const metrics = [...schema.metrics, ...Object.values(schema.extraMetrics ?? {}).flat()].map(
        ({ name }) => name,
      );
      if (!metrics.includes(figure.metric))
        throw placed(place, unknownName("metric", figure.metric, metrics));
      const keyed = Object.entries(checked.factors).flatMap(([key, levels]) =>
        levels.map((level) => ({ key, level })),
      );
      const factors = [
        ...schema.factors.flatMap(({ name, files }) => [
          name,
          ...(files?.memberKey ? [files.memberKey] : []),
        ]),
        ...keyed.flatMap(({ key, level }) => [key, ...Object.keys(setsOf(key, level))]),
      ];
      const picks = [
        figure.select,
        figure.baseline,
        figure.candidate,
        ...figure.rows.map(({ select }) => select),
      ];
      const given = picks.flatMap((levels) => Object.entries(levels));
      const names = [
        ...given.map(([name]) => name),
        ...Object.keys(figure.levels),
        ...(figure.across ? [figure.across] : []),
      ];
      const unknown = names.find((name) => !factors.includes(name));
      if (unknown !== undefined) throw placed(place, unknownName("factor", unknown, [...new Set(factors)]));
      for (const [name, text] of given) {
        const canonical = canonicalOf(schema, name, text);
        if (canonical !== text && !keyed.some(({ key, level }) => key === name && nameOf(level) === text))
          throw errorAt(place, `${quoted(text)} is ${quoted(canonical)} in results`, "Write it that way.");
      }
    }
  }
}
