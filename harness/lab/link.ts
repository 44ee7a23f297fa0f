import type { Disclosure } from "../results/run.js";
import { type Levels, settingOf } from "../study/factor.js";
import { linkFactor } from "./link-factor.js";

/** A 1500-byte packet with its Ethernet header. */
export const FRAME_BYTES = 1514;
/** Buffers are sized for at least this round trip, since busy cores delay packets on any link. */
const LEAST_RTT_MS = 10;
/** Beyond this, buffers sized from it would overflow the kernel's 32-bit settings. */
const LARGEST_BDP_BYTES = 40 * 2 ** 20;
const BURST_MS = 1;

export interface Link {
  readonly rateBps: number;
  /** The bandwidth-delay product that buffers are sized for. */
  readonly bdpBytes: number;
  /** What the shaper may send back to back after a pause. */
  readonly burstBytes: number;
  readonly queueBytes: number;
}

export function linkOf(settings: Levels): Link {
  const rateBps = settingOf(settings, linkFactor);
  const bytesIn = (ms: number): number => Math.round((rateBps * ms) / 8000);
  const bdpBytes = Math.min(bytesIn(LEAST_RTT_MS), LARGEST_BDP_BYTES);
  return {
    rateBps,
    bdpBytes,
    burstBytes: Math.max(bytesIn(BURST_MS), 2 * FRAME_BYTES),
    // Room for a first flight of ten packets and the handshake before it.
    queueBytes: Math.max(2 * bdpBytes, 20 * FRAME_BYTES),
  };
}

export function discloseLink(settings: Levels): Disclosure {
  const { rateBps, burstBytes, queueBytes } = linkOf(settings);
  return {
    notes: [
      `The ${linkFactor.label(rateBps)} link is a token bucket with a burst of ${burstBytes} bytes and a queue of ${queueBytes}. It carries 1500-byte packets and adds no delay; the way back is not shaped.`,
    ],
  };
}
