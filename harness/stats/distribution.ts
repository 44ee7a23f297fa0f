import { FEWEST_FOR_INTERVAL } from "./effect.js";
import { average, intervalOf, meanOf } from "./student.js";
import type { Distribution } from "./summary.js";

/** Interpolates between neighbours, as NumPy and R do by default. Needs a value. */
export function quantile(sorted: readonly number[], share: number): number {
  const place = share * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(place)] as number, sorted[Math.ceil(place)] as number];
  return below + (above - below) * (place - Math.floor(place));
}

export function distributionOf(ratios: readonly number[], alpha: number): Distribution | null {
  if (ratios.length === 0) return null;
  const sorted = ratios.toSorted((a, b) => a - b);
  const logs = ratios.map(Math.log);
  const interval = logs.length < FEWEST_FOR_INTERVAL ? null : intervalOf(meanOf(logs), alpha);
  return {
    count: ratios.length,
    mean: average(ratios),
    geometricMean: Math.exp(average(logs)),
    ci95: interval && [Math.exp(interval[0]), Math.exp(interval[1])],
    median: quantile(sorted, 0.5),
    p10: quantile(sorted, 0.1),
    p90: quantile(sorted, 0.9),
    min: quantile(sorted, 0),
    max: quantile(sorted, 1),
  };
}
