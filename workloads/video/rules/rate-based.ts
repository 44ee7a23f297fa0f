import type { Situation } from "./situation.js";

/** The highest rung below the harmonic mean of recent throughputs, or else the lowest. */
export function rateBased({ history, ladder, params }: Situation): number {
  const recent = history.slice(Math.max(0, history.length - params.historyChunks));
  if (recent.length === 0) return 0;
  const meanMbps = recent.length / recent.reduce((sum, chunk) => sum + 1 / chunk.throughputMbps, 0);
  // Rounding must not lift a mean that equals a rung above it.
  const highest = ladder.findLastIndex((mbps) => mbps < meanMbps * (1 - 1e-12));
  return Math.max(0, highest);
}
