import type { Series } from "../study/metric.js";

type Total = readonly [timeMs: number, amount: number];

/**
 * Turns running totals, which start from nothing at time 0, into rates. A sample that follows the one
 * before it closely, as a window's first and last may, joins it: over a moment, any rate is noise.
 */
export function ratesOf(
  totals: readonly Total[],
  rate: (amount: number, overMs: number) => number,
): Series["points"] {
  const leastStepMs = (totals.at(-1)?.[0] ?? 0) / totals.length / 2;
  const kept: Total[] = [[0, 0]];
  for (const [index, total] of totals.entries()) {
    const isClose = total[0] - (kept.at(-1)?.[0] ?? 0) < leastStepMs;
    if (isClose && index === totals.length - 1 && kept.length > 1) kept.pop();
    else if (isClose) continue;
    kept.push(total);
  }
  return kept.slice(1).map(([timeMs, amount], index) => {
    const [earlierMs = 0, earlierAmount = 0] = kept[index] ?? [];
    return [timeMs / 1000, rate(amount - earlierAmount, timeMs - earlierMs)];
  });
}
