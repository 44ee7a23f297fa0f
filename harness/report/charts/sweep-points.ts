import { alphaOf, estimateOf } from "../../stats/effect.js";
import type { Estimate } from "../../stats/summary.js";
import type { Cell } from "../../study/factor.js";
import type { Metric } from "../../study/metric.js";
import type { Page } from "../page.js";
import { groupBy } from "../selection.js";
import type { Point } from "./sweep-chart.js";

export interface PlacedCell extends Omit<Point, "values"> {
  readonly cell: Cell;
  readonly estimate: Estimate;
}

/** A point for each cell, over its trials. A group's cells make one point, over their means. */
export function pointsOf(cells: readonly PlacedCell[], metric: Metric, page: Page): Point[] {
  const together = groupBy(cells, ({ cell, side, place }) => (cell.memberKey ? `${side} ${place}` : cell));
  return [...together.values()].map((alike) => {
    const [{ cell, ...point }] = alike;
    if (cell.memberKey === undefined) {
      return {
        ...point,
        values: page.measuredIn(cell.factors).flatMap(({ metrics }) => metrics[metric.name] ?? []),
      };
    }
    const values = alike.map(({ estimate }) => estimate.mean);
    return { ...point, estimate: estimateOf(metric, values, alphaOf(page.study)), values };
  });
}
