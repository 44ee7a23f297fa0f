import type { Signs } from "./signs.js";

/** Ten packets: RFC 6928 for TCP, and RFC 9002, 7.2, with QUIC's first packet size. */
const FIRST_WINDOW_BYTES = { tcp: 14_480, quic: 12_000 };
/** What headers leave of a full packet, at the least. */
const PAYLOAD_SHARE = 0.94;

/** Where a transfer's time would go if only the link's rate and round trip held it back. */
export interface Budget {
  /** The time in which a request was open. */
  readonly activeMs: number;
  /** What the bytes take at the link's rate. */
  readonly wireMs: number;
  /** What handshakes, requests and slow start leave the link unused. */
  readonly waitMs: number;
  /** `activeMs` without the waiting: the time in which something else can have set the pace. */
  readonly flowingMs: number;
}

/** How long the link stands unused while a window that doubles in each round trip is too small to fill it. */
function slowStartWaitMs(bytes: number, windowBytes: number, bytesPerMs: number, rttMs: number): number {
  const unusedMs = rttMs - windowBytes / bytesPerMs;
  if (bytes <= windowBytes || !(unusedMs > 0)) return 0;
  return unusedMs + slowStartWaitMs(bytes - windowBytes, 2 * windowBytes, bytesPerMs, rttMs);
}

export function budgetOf({ durationMs, bodyBytes, demand, bounds, link, load, tunnel }: Signs): Budget {
  const { isQuic, rttMs } = bounds;
  const bytesPerMs = link.mbps * 125 * PAYLOAD_SHARE * (tunnel?.roomShare ?? 1);
  // While some of many requests wait for a round trip, others flow.
  if (load) return { activeMs: durationMs, wireMs: bodyBytes / bytesPerMs, waitMs: 0, flowingMs: durationMs };
  const firstBytes = demand.connectionCount * FIRST_WINDOW_BYTES[isQuic ? "quic" : "tcp"];
  // On a link with no delay, a request that waits does so for a core.
  const beforeBodyMs = rttMs > 0 ? (demand.waitedMs ?? rttMs * (isQuic ? 2 : 3)) : 0;
  const waitMs = beforeBodyMs + slowStartWaitMs(bodyBytes, firstBytes, bytesPerMs, rttMs);
  const activeMs = durationMs - demand.idleMs;
  const wireMs = bodyBytes / bytesPerMs;
  return { activeMs, wireMs, waitMs, flowingMs: Math.min(activeMs, Math.max(wireMs, activeMs - waitMs)) };
}
