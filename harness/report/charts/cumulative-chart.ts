import { COLOUR_SCALE, DASH_SCALE, DASHES } from "./palette.js";
import { logTicks, rangeOf, spansWidely } from "./scales.js";
import { type Encoding, type Layers, SHORT_NUMBERS, type Tables } from "./svg.js";

/** Ratios always have room around 1, so that noise of a per mille does not look like a gap. */
const LEAST_RATIOS = [0.95, 1.05];

export interface CumulativeAxis {
  readonly title: string;
  readonly noun: string;
  readonly kind: "ratio" | "size";
}

/** The share of the values that lie at or below each one, as a staircase for each line. */
export function cumulativeLayers({ title, noun, kind }: CumulativeAxis, values: readonly number[]): Layers {
  const [low, high] = rangeOf(kind === "ratio" ? [...values, ...LEAST_RATIOS] : values);
  const isLog = spansWidely(values);
  const room = 0.04 * (high - low);
  const linear =
    kind === "ratio" ? [Math.max(0, low - room), high + room] : [Math.min(0, low), high * 1.05 || 1];
  const domain = isLog ? [low / 1.2, high * 1.2] : linear;
  const x: Encoding["x"] = {
    field: "value",
    type: "quantitative",
    scale: { domain, nice: false, ...(isLog ? { type: "log" } : { zero: false }) },
    axis: {
      title: title + (isLog ? " (log scale)" : ""),
      labelExpr: SHORT_NUMBERS,
      labelOverlap: true,
      ...(isLog ? { values: logTicks([low / 1.2, high * 1.2]), tickCount: 12 } : { tickCount: 5 }),
    },
  };
  return [
    {
      data: { name: "same" },
      mark: { type: "rule", color: "currentColor", opacity: 0.55 },
      encoding: { x },
    },
    {
      data: { name: "steps" },
      mark: { type: "line", interpolate: "step-after", strokeWidth: 1.8 },
      encoding: {
        x,
        y: {
          field: "percent",
          type: "quantitative",
          scale: { domain: [0, 100] },
          axis: { title: `% of ${noun}s at or below`, values: [0, 25, 50, 75, 100] },
        },
        color: { field: "line", type: "nominal", scale: COLOUR_SCALE },
        strokeDash: { field: "dash", type: "nominal", scale: DASH_SCALE },
        order: { field: "percent", type: "quantitative" },
      },
    },
  ];
}

export function cumulativeTables(
  lines: readonly (readonly number[])[],
  kind: CumulativeAxis["kind"],
): Tables {
  const steps = lines.flatMap((values, line) => {
    const sorted = values.toSorted((a, b) => a - b);
    return [...sorted.slice(0, 1), ...sorted].map((value, rank) => ({
      value,
      percent: (100 * rank) / sorted.length,
      line,
      dash: line % DASHES.length,
    }));
  });
  return { steps, same: kind === "ratio" ? [{ value: 1 }] : [] };
}
