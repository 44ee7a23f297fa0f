import { type Bucket, bucketOf, PER_PACKET_UP_TO_BPS } from "./bucket.js";
import { bytesIn, type Link } from "./link.js";
import type { Stretch } from "./schedule.js";

/** One stretch, as the emulator takes it. */
export interface Step {
  readonly durationUs: number;
  readonly rttUs: number;
  /** Has trains towards the receiver cut into wire packets before the emulator sees them. */
  readonly perPacket: boolean;
  /** Towards the receiver, and towards the sender where that is shaped. */
  readonly buckets: readonly [Bucket, Bucket | null];
}

/** Up to this share of packets starting a loss, enough trains are spared. */
const RARE_LOSS_SHARE = 0.01;

/** Whether the emulator cuts up only the trains that a loss may fall in, which is as exact and much faster. */
export function splitsTrains({ lossShare, lossBurst = 1, reorderShare, peakBps }: Link): boolean {
  return (
    lossShare > 0 &&
    lossShare / lossBurst <= RARE_LOSS_SHARE &&
    reorderShare === 0 &&
    peakBps > PER_PACKET_UP_TO_BPS
  );
}

/** Every change refills the bucket, so a step's rate is lowered by what that gives away. */
function lessRefill(bucket: Bucket, durationMs: number, unitBytes: number): Bucket {
  // A busy link has tokens for half of what it sends next, on average, and the change throws those away.
  const giftBytesPerS = ((bucket.burstBytes - unitBytes / 2) * 1000) / durationMs;
  return {
    ...bucket,
    bytesPerS: Math.ceil(Math.max(bucket.bytesPerS - giftBytesPerS, bucket.bytesPerS / 10)),
  };
}

/**
 * For each stretch, whether trains may be about: it is fast, or those of a fast one may not have drained.
 * A trial starts with none, so where the loop ends with some, a second loop is added, which then repeats.
 */
function withTrains(link: Link, stretches: readonly Stretch[]): [Stretch, boolean][] {
  // First they leave the delay line. Then the queue drains, with a margin in case the link fell short.
  let [delayedMs, queuedBytes] = [0, 0];
  const mark = (stretch: Stretch): [Stretch, boolean] => {
    const { rateBps, durationMs } = stretch;
    const isFast = rateBps > PER_PACKET_UP_TO_BPS;
    const hasTrains = isFast || queuedBytes > 0;
    queuedBytes = isFast
      ? 1.5 * link.queueBytes
      : queuedBytes - bytesIn(rateBps, Math.max(0, durationMs - delayedMs));
    delayedMs = isFast
      ? link.longestRttMs + link.jitterMs + link.reorderMs
      : Math.max(0, delayedMs - durationMs);
    return [stretch, hasTrains];
  };
  const first = stretches.map(mark);
  return queuedBytes > 0 && first[0]?.[1] === false ? [...first, ...stretches.map(mark)] : first;
}

/** The last `stretches.length` of them repeat. */
export function stepsOf(link: Link, stretches: readonly Stretch[]): Step[] {
  const varies = (key: "rateBps" | "uplinkBps"): boolean =>
    stretches.some((each) => each[key] !== stretches[0]?.[key]);
  const [downVaries, upVaries] = [varies("rateBps"), varies("uplinkBps")];
  const upPeakBps = stretches.reduce((most, { uplinkBps = 0 }) => Math.max(most, uplinkBps), 0);
  // The uplink's queue takes as long to drain as the downlink's does.
  const upQueueBytes = Math.round(
    Math.min(Math.max((link.queueBytes * upPeakBps) / link.peakBps, 20 * link.frameBytes), 2 ** 30),
  );
  return withTrains(link, stretches).map(([{ durationMs, rateBps, rttMs, uplinkBps }, hasTrains]) => {
    const down = bucketOf(link, rateBps, hasTrains ? link.peakBps : rateBps, link.queueBytes);
    const up = uplinkBps === undefined ? null : bucketOf(link, uplinkBps, upPeakBps, upQueueBytes);
    // A lost train would cost TCP and QUIC different amounts. And a fast trace's slow seconds need no trains.
    const perPacket =
      (link.lossShare > 0 && !splitsTrains(link)) ||
      link.reorderShare > 0 ||
      (down.largestBytes > link.frameBytes && rateBps <= PER_PACKET_UP_TO_BPS);
    return {
      durationUs: Math.max(1, Math.round(durationMs * 1000)),
      rttUs: Math.round(rttMs * 1000),
      perPacket,
      buckets: [
        downVaries ? lessRefill(down, durationMs, perPacket ? link.frameBytes : down.largestBytes) : down,
        up && upVaries ? lessRefill(up, durationMs, link.frameBytes) : up,
      ],
    };
  });
}
