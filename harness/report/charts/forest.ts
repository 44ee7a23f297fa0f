import { type Estimated, estimateOf, isDifference, percentChange, signedFigure } from "../figures.js";
import { html, type Markup } from "../markup.js";
import { rangeOf } from "./scales.js";

/** Where a ratio or a difference lies across a forest plot, in percent of its width. */
export interface ForestScale {
  place(value: number): number;
  /** The value at which the sides are the same: 1 or 0. */
  readonly same: number;
  /** The values that count as equivalent, where one band holds for every row. */
  readonly band: readonly [number, number] | undefined;
  readonly ticks: readonly { readonly value: number; readonly label: string }[];
}

const PERCENT_TICKS = [0.5, 0.2, 0.1, 0.05, 0.4, 0.3, 0.02].flatMap((change) => [1 - change, 1 + change]);
const FACTOR_TICKS = [2, 5, 10, 100, 1000].flatMap((factor) => [factor, 1 / factor]);
const TICK_GAP_PERCENT = 15;

/** Ratios lie on a logarithmic scale, so that a half and a double are equally far from no change. */
export function forestScale(comparisons: readonly Estimated[], margin: number): ForestScale {
  const differences = comparisons.some(isDifference);
  const scaled = differences ? (value: number): number => value : Math.log;
  const same = differences ? 0 : 1;
  const band = differences ? undefined : ([1 - margin, 1 + margin] as const);
  const estimates = comparisons.flatMap((comparison) => estimateOf(comparison) ?? []).map(scaled);
  const ends = comparisons.flatMap(({ ci95 }) => ci95 ?? []).map(scaled);

  // One vague interval must not squeeze the others: it runs to the edge instead.
  const least = differences ? 0 : Math.max(0.06, Math.log(1 + margin) * 1.5);
  const reach = 2.5 * Math.max(least, ...estimates.map(Math.abs)) || 1;
  const within = ends.map((end) => Math.min(reach, Math.max(-reach, end)));
  const [low, high] = rangeOf([-least, least, ...estimates, ...within]);
  const place = (value: number): number =>
    high === low ? 50 : Math.min(100, Math.max(0, 8 + (84 * (scaled(value) - low)) / (high - low)));

  const wanted = differences ? roundValues(high - low) : [...FACTOR_TICKS, ...PERCENT_TICKS];
  const values = [same];
  for (const value of wanted) {
    const fits = place(value) >= 4 && place(value) <= 95;
    if (fits && values.every((other) => Math.abs(place(other) - place(value)) >= TICK_GAP_PERCENT)) {
      values.push(value);
    }
  }
  const ticks = values.map((value) => ({
    value,
    label: differences ? signedFigure(value) : ratioLabel(value),
  }));
  return { place, same, band, ticks };
}

function roundValues(span: number): number[] {
  const unit = 10 ** Math.floor(Math.log10(span || 1));
  return [5, 2, 1, 0.5, 0.2].flatMap((multiple) => [multiple * unit, -multiple * unit]);
}

function ratioLabel(ratio: number): string {
  if (ratio === 1) return "0";
  return ratio > 2 ? `${ratio}×` : `${percentChange(ratio).replace(/\.0$/, "")}%`;
}

function at(scale: ForestScale, value: number): string {
  return `${scale.place(value).toFixed(2)}%`;
}

/** Placed in percent and not drawn by Vega, so that a row stretches with the page and its label can wrap. */
export function forestRow(comparison: Estimated, scale: ForestScale): Markup {
  const { ci95 } = comparison;
  const estimate = estimateOf(comparison);
  const { band } = scale;
  const width = band && (scale.place(band[1]) - scale.place(band[0])).toFixed(2);
  return html`<svg class="strip" aria-hidden="true">${[
    band && html`<rect class="band" x="${at(scale, band[0])}" width="${width}%" height="100%"/>`,
    scale.ticks.map(
      ({ value }) =>
        html`<line class="${value === scale.same ? "same" : "grid"}" x1="${at(scale, value)}" x2="${at(scale, value)}" y2="100%"/>`,
    ),
    ci95 !== null &&
      html`<line class="interval" x1="${at(scale, ci95[0])}" x2="${at(scale, ci95[1])}" y1="50%" y2="50%"/>`,
    estimate !== undefined && html`<circle cx="${at(scale, estimate)}" cy="50%" r="4"/>`,
  ]}</svg>`;
}

export function forestAxis(scale: ForestScale): Markup {
  const labels = scale.ticks.map(
    ({ value, label }) => html`<text x="${at(scale, value)}" y="15">${label}</text>`,
  );
  return html`<svg class="strip axis" aria-hidden="true">${labels}</svg>`;
}
