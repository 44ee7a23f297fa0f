import type { Estimate } from "../../stats/summary.js";
import type { Metric } from "../../study/metric.js";
import { shortened } from "../prose.js";
import type { LevelAxis } from "./level-axis.js";
import { COLOUR_SCALE, SHAPE_SCALE } from "./palette.js";
import { type Extent, logTicks } from "./scales.js";
import { type Encoding, FONT_SIZE, type Layers, PLOT, SHORT_NUMBERS, type Tables } from "./svg.js";

/** One cell in a panel. */
export interface Point {
  readonly side: number;
  readonly place: number;
  readonly estimate: Estimate;
  /** The trials to draw. */
  readonly values: readonly number[];
}

const INSET_PX = 30;
const CHARACTER_PX = FONT_SIZE * 0.56;
const LONGEST_LABEL = 14;

function pixelOf(place: number): number {
  return INSET_PX + place * (PLOT.width - 2 * INSET_PX);
}

/** Means with their intervals, joined where the axis has an order, over a dot for each trial. */
export function sweepLayers(metric: Metric, axis: LevelAxis, extent: Extent): Layers {
  const x: Encoding["x"] = {
    field: "x",
    type: "quantitative",
    scale: { domain: [0, PLOT.width] },
    axis: null,
  };
  const y: Encoding["y"] = {
    field: "value",
    type: "quantitative",
    // An interval from few rounds can be many times the values; it runs to the edge instead.
    scale: { ...extent, clamp: true, nice: extent.type === "linear" },
    axis: {
      title: metric.unit + (extent.type === "log" ? " (log scale)" : ""),
      labelExpr: SHORT_NUMBERS,
      ...(extent.type === "log" ? { values: logTicks(extent.domain) } : {}),
    },
  };
  const color = { field: "side", type: "nominal", scale: COLOUR_SCALE } as const;
  const shape = { field: "side", type: "nominal", scale: SHAPE_SCALE } as const;
  const means = { name: "means" };
  return [
    {
      data: { name: "trials" },
      mark: { type: "circle", size: 14, opacity: 0.45 },
      encoding: { x, y, color },
    },
    {
      data: means,
      mark: { type: "line", strokeWidth: 1.3, opacity: axis.kind === "nominal" ? 0 : 0.7 },
      encoding: { x, y, color },
    },
    {
      data: { name: "intervals" },
      mark: { type: "rule", strokeWidth: 2 },
      encoding: { x, y, y2: { field: "high" }, color },
    },
    {
      data: means,
      mark: { type: "point", filled: true, size: 50, opacity: 1 },
      encoding: { x, y, color, shape },
    },
    {
      data: { name: "ticks" },
      mark: { type: "rule", y: PLOT.height, y2: PLOT.height + 4, color: "currentColor", opacity: 0.4 },
      encoding: { x },
    },
    {
      data: { name: "labels" },
      mark: { type: "text", baseline: "top" },
      encoding: { x, y: { field: "y", type: "quantitative", scale: null }, text: { field: "text" } },
    },
  ];
}

export function sweepTables(points: readonly Point[], axis: LevelAxis, sideCount: number): Tables {
  const room = (PLOT.width - 2 * INSET_PX) / Math.max(1, axis.levels.length - 1);
  const step = Math.min(axis.levels.length === 1 ? 40 : 14, (room * 0.6) / sideCount);
  const xOf = ({ place, side }: Point): number => pixelOf(place) + (side - (sideCount - 1) / 2) * step;
  const spread = Math.min(step * 0.8, 16);
  const title = shortened(axis.title, 30) + (axis.kind === "log" ? " (log scale)" : "");
  return {
    trials: points.flatMap((point) =>
      point.values.map((value, index, { length }) => ({
        // Left to right in the order of the rounds, so that dots do not hide each other and drift shows.
        x: xOf(point) + ((index + 0.5) / length - 0.5) * spread,
        value,
        side: point.side,
      })),
    ),
    means: points.map((point) => ({ x: xOf(point), value: point.estimate.mean, side: point.side })),
    intervals: points.flatMap((point) => {
      const { ci95 } = point.estimate;
      return ci95 === null ? [] : [{ x: xOf(point), value: ci95[0], high: ci95[1], side: point.side }];
    }),
    ticks: axis.levels.map(({ place }) => ({ x: pixelOf(place) })),
    labels: [
      ...tickLabels(axis).map((label) => ({ ...label, y: PLOT.height + 7 })),
      { x: PLOT.width / 2, y: PLOT.height + 24, text: title },
    ],
  };
}

/** The labels that fit side by side. The ends come first, since they give the axis its range. */
export function tickLabels({ levels }: LevelAxis): { x: number; text: string }[] {
  const limit = levels.length < 3 ? LONGEST_LABEL : LONGEST_LABEL - 3;
  const all = levels.map(({ place, label }) => ({ x: pixelOf(place), text: shortened(label, limit) }));
  const kept: typeof all = [];
  for (const label of [...all.splice(-1), ...all]) {
    const clear = (other: typeof label): boolean =>
      Math.abs(other.x - label.x) >= ((other.text.length + label.text.length) / 2 + 1) * CHARACTER_PX;
    if (kept.every(clear)) kept.push(label);
  }
  return kept.sort((a, b) => a.x - b.x);
}
