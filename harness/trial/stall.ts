import type { Lab, LiveLink } from "../lab/lab.js";
import { firstOf } from "../lab/schedule.js";
import type { Transfer } from "./workload.js";

export const STALL_LIMIT_MS = 30_000;
const CHECK_INTERVAL_MS = 2000;
/** Below the slowest rate that can be asked for, a trace's link is as good as out. */
const OUT_BELOW_BPS = 100e3;
/** More than pings and a server's probes of a hung client add up to, and less than the slowest link carries. */
const WIRE_PROGRESS_BYTES = 100e3;
const SMALL_PACKET_BYTES = 100;

export function isOut({ plan, elapsedMs }: LiveLink): boolean {
  const now = firstOf(plan.stretches, elapsedMs()).at(-1);
  return (
    now !== undefined && (now.rateBps < Math.min(OUT_BELOW_BPS, plan.link.meanBps / 2) || now.uplinkBps === 0)
  );
}

/** Data on the wire counts too: behind a lost packet, much can arrive before the client may deliver any. */
export function progressOf(transfer: Transfer, lab: Lab): () => Promise<number> {
  // A real card has other traffic, which would pass for progress for ever.
  if (lab.realNetwork) return () => transfer.progress();
  let wireLumps = 0;
  return async () => {
    const { bytes, packets } = await lab.wireCounters();
    wireLumps = Math.max(wireLumps, Math.floor((bytes - packets * SMALL_PACKET_BYTES) / WIRE_PROGRESS_BYTES));
    return wireLumps + (await transfer.progress());
  };
}

/**
 * Calls `onStall` when `progress` has not grown for the limit. One that never answers has not grown.
 * Time in which it `isExcused` does not count.
 */
export function watchForStall(
  progress: () => Promise<number>,
  onStall: () => void,
  isExcused = (): boolean => false,
): Disposable {
  let best = 0;
  let stalledMs = 0;
  const check = setInterval(async () => {
    if (!isExcused()) stalledMs += CHECK_INTERVAL_MS;
    if (stalledMs >= STALL_LIMIT_MS) {
      clearInterval(check);
      return onStall();
    }
    const now = await progress().catch(() => best);
    if (now > best) [best, stalledMs] = [now, 0];
  }, CHECK_INTERVAL_MS);
  return { [Symbol.dispose]: () => clearInterval(check) };
}
