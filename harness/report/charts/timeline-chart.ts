import type { Series } from "../../study/metric.js";
import { COLOUR_SCALE, DASH_SCALE } from "./palette.js";
import { type Layers, SHORT_NUMBERS } from "./svg.js";

const MOST_STEPS = 120;

type Step = Series["points"][number];

/** Colour tells the sides apart, and dashes the lines of one side. */
export function timelineLayers(unit: string): Layers {
  return [
    {
      data: { name: "steps" },
      mark: { type: "line", strokeWidth: 1.5, strokeJoin: "round" },
      encoding: {
        x: {
          field: "timeS",
          type: "quantitative",
          scale: { nice: false },
          axis: { title: "time (s)", tickCount: 5, labelExpr: SHORT_NUMBERS },
        },
        y: { field: "value", type: "quantitative", axis: { title: unit, labelExpr: SHORT_NUMBERS } },
        color: { field: "side", type: "nominal", scale: COLOUR_SCALE },
        strokeDash: { field: "line", type: "nominal", scale: DASH_SCALE },
      },
    },
  ];
}

/** Merges neighbours into their mean over time, so that the area under the line stays the same. */
export function coarsened(points: readonly Step[], limit: number): readonly Step[] {
  const stride = Math.ceil(points.length / limit);
  if (stride <= 1) return points;
  const merged: Step[] = [];
  let [startS, lastS, area] = [0, 0, 0];
  points.forEach(([timeS, value], index) => {
    area += value * (timeS - lastS);
    lastS = timeS;
    if ((index + 1) % stride !== 0 && index < points.length - 1) return;
    merged.push([timeS, timeS > startS ? area / (timeS - startS) : value]);
    [startS, area] = [timeS, 0];
  });
  return merged;
}

/** Each value in the middle of the time that it is the mean of, and the line drawn out to both ends. */
export function vertices(points: readonly Step[]): { timeS: number; value: number }[] {
  const steps = coarsened(points, MOST_STEPS);
  const [first, last] = [steps[0], steps.at(-1)];
  if (first === undefined || last === undefined) return [];
  return [
    { timeS: 0, value: first[1] },
    ...steps.map(([timeS, value], index) => ({ timeS: ((steps[index - 1]?.[0] ?? 0) + timeS) / 2, value })),
    { timeS: last[0], value: last[1] },
  ];
}
