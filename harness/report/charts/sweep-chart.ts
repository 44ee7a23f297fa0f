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

const INSET_PX = 34;
const CHARACTER_PX = FONT_SIZE * 0.56;
const ROW_PX = 13;
const LONGEST_LABEL = 13;
const MOST_STAGGERED = 8;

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
      ...(extent.type === "log" ? { values: logTicks(extent.domain), tickCount: 12 } : {}),
    },
  };
  const color = { field: "side", type: "nominal", scale: COLOUR_SCALE } as const;
  const shape = { field: "side", type: "nominal", scale: SHAPE_SCALE } as const;
  const means = { name: "means" };
  return [
    {
      data: { name: "trials" },
      mark: { type: "circle", size: 12, opacity: 0.55 },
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
  const gaps = axis.levels.slice(1).map(({ place }, index) => place - (axis.levels[index]?.place ?? 0));
  const room = Math.min(1, ...gaps) * (PLOT.width - 2 * INSET_PX);
  const slot = Math.min(gaps.length === 0 ? 48 : 44 / Math.max(2, sideCount), (room * 0.9) / sideCount);
  // Two sides stand back to back, with their dots outside, so that their means are easy to compare.
  const step = sideCount === 2 ? slot / 2 : slot;
  const xOf = ({ place, side }: Point): number => pixelOf(place) + (side - (sideCount - 1) / 2) * step;
  // Dots lie beside their mean and in the order of the rounds, so that none is hidden and drift shows.
  const dotsFrom = ({ side }: Point): number => slot * (sideCount === 2 && side === 0 ? -0.8 : 0.25);
  const labels = tickLabels(axis);
  const title = shortened(axis.title, 30) + (axis.kind === "log" ? " (log scale)" : "");
  return {
    trials: points.flatMap((point) =>
      point.values.map((value, index, { length }) => ({
        x: xOf(point) + dotsFrom(point) + ((index + 0.5) / length) * slot * 0.55,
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
      ...labels.map(({ x, row, text }) => ({ x, y: PLOT.height + 7 + row * ROW_PX, text })),
      {
        x: PLOT.width / 2,
        y: PLOT.height + 24 + (labels.some(({ row }) => row > 0) ? ROW_PX : 0),
        text: title,
      },
    ],
  };
}

/** Whether the ticks fail to give every label in full, as they do for most traces' names. */
export function hidesLabels(axis: LevelAxis): boolean {
  const ticks = tickLabels(axis);
  return axis.levels.some(({ label }) => !ticks.some(({ text }) => text === label));
}

interface TickLabel {
  readonly x: number;
  readonly row: number;
  readonly text: string;
}

/** The labels that fit in two rows. The ends come first, since they give the axis its range. */
function tickLabels({ levels }: LevelAxis): TickLabel[] {
  const all = levels.map(({ place, label }) => ({
    x: pixelOf(place),
    text: shortened(label, LONGEST_LABEL),
  }));
  const kept: TickLabel[] = [];
  for (const { x, text } of [...all.splice(-1), ...all]) {
    const clashes = (other: TickLabel): boolean =>
      Math.abs(other.x - x) < ((other.text.length + text.length) / 2 + 1) * CHARACTER_PX;
    // Among many ticks, a lower label could not be matched with its own.
    const rows = levels.length <= MOST_STAGGERED ? [0, 1] : [0];
    const row = rows.find((each) => !kept.some((other) => other.row === each && clashes(other)));
    if (row !== undefined) kept.push({ x, row, text });
  }
  return kept.sort((a, b) => a.x - b.x);
}
