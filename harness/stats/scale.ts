import type { Metric } from "../study/metric.js";
import type { Interval } from "./summary.js";

/** Where a metric's statistics are done. An effect is candidate minus baseline on this scale. */
export interface Scale {
  /** The field of a comparison that holds the effect. */
  readonly kind: "ratio" | "difference";
  to(value: number): number;
  from(scaled: number): number;
  /** The effect that is a change by `fraction` of a quantity whose usual value is `size`. */
  change(fraction: number, size: number): number;
}

const LOGARITHMIC: Scale = {
  kind: "ratio",
  to: Math.log,
  from: Math.exp,
  change: (fraction) => Math.log1p(Math.max(fraction, -1)),
};

const LINEAR: Scale = {
  kind: "difference",
  to: (value) => value,
  from: (scaled) => scaled,
  change: (fraction, size) => fraction * Math.abs(size),
};

/** A value without a logarithm makes the scale linear: leaving it out would bias the result. */
export function scaleFor(metric: Metric, ...samples: (readonly number[])[]): Scale {
  const positive = samples.every((sample) => sample.every((value) => value > 0));
  return positive && !metric.canBeZero ? LOGARITHMIC : LINEAR;
}

export function unscaled(scale: Scale, [low, high]: Interval): Interval {
  return [scale.from(low), scale.from(high)];
}
