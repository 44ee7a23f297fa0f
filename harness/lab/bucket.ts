import { bytesIn, type Link } from "./link.js";

/** The settings of a token bucket, as the shaper takes them. */
export interface Bucket {
  readonly bytesPerS: number;
  /** What may pass back to back after a pause. */
  readonly burstBytes: number;
  readonly queueBytes: number;
  /** A train of packets that is larger is cut up before it is queued. */
  readonly largestBytes: number;
}

/** Up to here, one core can queue and time every packet on its own, as a wire would. */
const SMOOTH_UP_TO_BPS = Number(process.env.X_SMOOTH ?? 2e9);
/** Tokens for this long cover the lateness of the kernel's timers. With fewer, the link falls short. */
const SMOOTH_BURST_MS = Number(process.env.X_BURST ?? 0.5);
const FAST_BURST_MS = Number(process.env.X_FAST ?? 2);
/** A trace that is scaled beyond this is as good as unshaped. */
const FASTEST_BPS = 100e9;
/** Room for four trains of 64 kB with their headers. */
const TRAINS_BYTES = 280_000;

/** Whether the link handles single packets. A faster one queues and drops whole trains. */
export function isSmooth(link: Link): boolean {
  return (
    link.peakBps <= SMOOTH_UP_TO_BPS || Math.min(link.queueBytes, link.burstBytes ?? Infinity) < TRAINS_BYTES
  );
}

export function bucketOf(link: Link, rateBps: number, queueBytes: number): Bucket {
  const smooth = isSmooth(link) || queueBytes < TRAINS_BYTES;
  const usualBytes = smooth
    ? Math.max(bytesIn(rateBps, SMOOTH_BURST_MS), 2 * link.frameBytes)
    : // Never below a train that is already queued, which would stop the link for good.
      Math.max(bytesIn(rateBps, FAST_BURST_MS), TRAINS_BYTES);
  const burstBytes = link.burstBytes ?? usualBytes;
  return {
    // The shaper takes no rate of 0. At a byte a second, a packet waits for 25 minutes.
    bytesPerS: Math.max(1, Math.round(Math.min(rateBps, FASTEST_BPS) / 8)),
    burstBytes,
    queueBytes,
    largestBytes: smooth ? link.frameBytes : TRAINS_BYTES / 4,
  };
}
