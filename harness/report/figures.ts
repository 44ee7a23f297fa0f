import type { Comparison, Interval } from "../stats/summary.js";
import type { Metric } from "../study/metric.js";

export const NO_FIGURE = "-";

const THREE_DIGITS = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** Three significant digits, but a count keeps all of its own. */
export function figure(value: number | null | undefined): string {
  if (value === null || value === undefined) return NO_FIGURE;
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4)) return value.toExponential(1);
  return (size >= 1000 ? WHOLE : THREE_DIGITS).format(size === 0 ? 0 : value);
}

function signed(value: number, magnitude: string): string {
  if (Number(magnitude) === 0) return magnitude;
  return `${value < 0 ? "-" : "+"}${magnitude}`;
}

/** A ratio as a change in percent, without the percent sign: 0.644 is "-35.6". */
export function percentChange(ratio: number): string {
  const percent = (ratio - 1) * 100;
  const size = Math.abs(percent);
  return signed(percent, size >= 1000 ? figure(size) : size.toFixed(1));
}

export function signedFigure(value: number): string {
  return signed(value, figure(Math.abs(value)));
}

/** A fraction that the user gave in percent: 0.02 is "2%". */
export function percent(fraction: number): string {
  return `${figure(fraction * 100)}%`;
}

export type Estimated = Pick<Comparison, "ratio" | "difference" | "ci95">;

export function isDifference(comparison: Estimated): boolean {
  return comparison.difference !== undefined;
}

/** The ratio or the difference, whichever the comparison has. */
export function estimateOf(comparison: Estimated): number | undefined {
  return comparison.ratio ?? comparison.difference ?? undefined;
}

/** "-35.6%", or "+12" in the metric's own unit. */
export function changeText(comparison: Estimated): string {
  const estimate = estimateOf(comparison);
  if (estimate === undefined) return NO_FIGURE;
  return isDifference(comparison) ? signedFigure(estimate) : `${percentChange(estimate)}%`;
}

function ends(comparison: Estimated, interval: Interval): string[] {
  return interval.map(isDifference(comparison) ? signedFigure : percentChange);
}

/** "[-38.1, -33.0]", or nothing where there is no interval. */
export function intervalText(comparison: Estimated): string {
  return comparison.ci95 === null ? "" : `[${ends(comparison, comparison.ci95).join(", ")}]`;
}

/** For a sentence, where no column gives the unit: "-35.6% (95% interval -38.1% to -33.0%)". */
export function changeInWords(
  comparison: Estimated & Pick<Comparison, "unit">,
  metric: Pick<Metric, "unit">,
): string {
  // "-30 %" would read as a ratio.
  const unit = metric.unit.replace(/^%/, "percentage points");
  const change = isDifference(comparison)
    ? `${changeText(comparison)} ${unit}`.trim()
    : changeText(comparison);
  if (comparison.ci95 === null) return `${change} (too few ${comparison.unit ?? "round"}s for an interval)`;
  const sign = isDifference(comparison) ? "" : "%";
  const [low, high] = ends(comparison, comparison.ci95);
  return `${change} (95% interval ${low}${sign} to ${high}${sign})`;
}
