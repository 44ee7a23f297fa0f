import { average } from "../stats/student.js";
import { cellKey } from "../study/plan.js";
import { type Subject, surveysOf } from "../study/surveys.js";
import { groupKey } from "./groups.js";
import type { Outline } from "./outline.js";

/** What the report needs of a subject beyond its comparisons. */
export interface Portrait {
  /** Safe as an id, whatever the name. */
  readonly anchor: string;
  /** By metric: the mean of its baseline's cells, in the first survey that measured it. */
  readonly shapes: Map<string, number>;
  /** By the survey's key. */
  readonly pools: Map<string, Subject["pool"]>;
}

/** By name, in the study's order. */
export function portraitsOf({ study, plan, schema, summary }: Outline): ReadonlyMap<string, Portrait> {
  const portraits = new Map<string, Portrait>();
  if (schema.across === undefined) return portraits;
  const cells = new Map(summary.cells.map((cell) => [cellKey(cell.factors), cell]));
  for (const { factors, subjects } of surveysOf(study, plan, schema)) {
    const [{ baseline, candidate }] = subjects[0].pool.pairs;
    const key = groupKey(factors, baseline.factors[plan.compare], candidate.factors[plan.compare]);
    for (const { name, pool } of subjects) {
      const portrait = portraits.get(name) ?? {
        anchor: `load-${portraits.size + 1}`,
        shapes: new Map(),
        pools: new Map(),
      };
      portraits.set(name, portrait);
      portrait.pools.set(key, pool);
      for (const shape of schema.across.shapes) {
        const means = pool.pairs.flatMap(
          (pair) => cells.get(cellKey(pair.baseline.factors))?.metrics[shape]?.mean ?? [],
        );
        if (means.length > 0 && !portrait.shapes.has(shape)) portrait.shapes.set(shape, average(means));
      }
    }
  }
  return portraits;
}
