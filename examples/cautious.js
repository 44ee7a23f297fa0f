/**
 * Spends at most half of the last chunk's throughput. Run it with `--abr examples/cautious.js`.
 * @param {import("../workloads/video/rules/situation.js").Situation} situation
 * @returns {number} an index into `ladder`
 */
export function choose({ bufferS, history, ladder, params }) {
  if (bufferS < params.reservoirS) return 0;
  const budgetMbps = (history.at(-1)?.throughputMbps ?? 0) / 2;
  const rung = ladder.findLastIndex((mbps) => mbps <= budgetMbps);
  return Math.max(0, rung);
}
