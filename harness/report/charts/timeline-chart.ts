import type { Series } from "../../study/metric.js";
import { evenlySpaced } from "../selection.js";
import { BAND_OPACITY, COLOUR_SCALE, DASH_SCALE, OFFERED_OPACITY } from "./palette.js";
import { type Encoding, type Layers, SHORT_NUMBERS } from "./svg.js";

const MOST_STEPS = 120;
const MOST_SAMPLES = 300;

/** The line that holds what the link offered. It is the ground that the other lines are drawn over. */
export const OFFERED_LINE = "link";

type Step = Series["points"][number];

/** Colour tells the sides apart, and dashes the lines of one side. */
export function timelineLayers(unit: string): Layers {
  const x: Encoding["x"] = {
    field: "timeS",
    type: "quantitative",
    scale: { nice: false },
    axis: { title: "time (s)", tickCount: 5, labelExpr: SHORT_NUMBERS },
  };
  const y: Encoding["y"] = {
    field: "value",
    type: "quantitative",
    stack: null,
    axis: { title: unit, labelExpr: SHORT_NUMBERS },
  };
  const color = { field: "side", type: "nominal", scale: COLOUR_SCALE } as const;
  return [
    {
      data: { name: "offered" },
      mark: { type: "area", interpolate: "step-before", color: "currentColor", opacity: OFFERED_OPACITY },
      encoding: { x, y },
    },
    {
      data: { name: "bands" },
      mark: { type: "rect", opacity: BAND_OPACITY },
      encoding: { x, x2: { field: "toS" }, color },
    },
    {
      data: { name: "steps" },
      mark: { type: "line", strokeWidth: 1.5, strokeJoin: "round" },
      encoding: {
        x,
        y,
        color,
        order: { field: "order", type: "quantitative" },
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

/** The corners of what the link offered. The sides share a trace and its offset, so the longest holds them all. */
export function offeredSteps(sides: readonly Series[]): { timeS: number; value: number }[] {
  const endOf = ({ points }: Series): number => points.at(-1)?.[0] ?? 0;
  const [longest] = sides.toSorted((a, b) => endOf(b) - endOf(a));
  const steps = coarsened(longest?.points ?? [], MOST_STEPS).map(([timeS, value]) => ({ timeS, value }));
  return steps[0] === undefined ? [] : [{ timeS: 0, value: steps[0].value }, ...steps];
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

/** The corners of a series' line, in the order in which they are joined. */
export function cornersOf({ points, shape }: Series): { timeS: number; value: number }[] {
  if (shape === undefined) return vertices(points);
  if (shape === "samples")
    return evenlySpaced(points, MOST_SAMPLES).map(([timeS, value]) => ({ timeS, value }));
  const changes = points.filter(([, value], index) => points[index + 1]?.[1] !== value);
  return coarsened(changes, MOST_STEPS).flatMap(([timeS, value], index, steps) => [
    { timeS: steps[index - 1]?.[0] ?? 0, value },
    { timeS, value },
  ]);
}
