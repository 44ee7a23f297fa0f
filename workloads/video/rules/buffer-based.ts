import type { Situation } from "./situation.js";

/** BBA-0: Algorithm 1 of Huang et al., "A Buffer-Based Approach to Rate Adaptation" (SIGCOMM 2014). */
export function bufferBased({ bufferS, history, ladder, params }: Situation): number {
  const top = ladder.length - 1;
  if (bufferS <= params.reservoirS) return 0;
  if (bufferS >= params.reservoirS + params.cushionS) return top;

  const lowestMbps = ladder[0] ?? 0;
  const topMbps = ladder[top] ?? 0;
  const mappedMbps = lowestMbps + ((topMbps - lowestMbps) * (bufferS - params.reservoirS)) / params.cushionS;
  const previous = history.at(-1)?.rung ?? 0;
  if (mappedMbps > (ladder[previous + 1] ?? Infinity))
    return ladder.findLastIndex((mbps) => mbps < mappedMbps);
  if (mappedMbps < (ladder[previous - 1] ?? -Infinity)) return ladder.findIndex((mbps) => mbps > mappedMbps);
  return previous;
}
