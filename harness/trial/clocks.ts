import type { End } from "../lab/cpu-limit.js";
import type { Flow } from "./client.js";
import type { TrialContext } from "./plugin.js";

/** A doubt of more than this share of a transfer is worth a warning. */
const HARMLESS_SHARE = 0.005;

/** The time of day on an end's own clock. */
export function timeAt({ lab }: Pick<TrialContext, "lab">, end: End): number {
  return Date.now() + (lab.realNetwork?.clockOf(end).leadMs ?? 0);
}

/** For flows that a client timed at the sender, which are set against what the receiver saw. */
export function onReceiverClock(
  { lab, warn }: Pick<TrialContext, "lab" | "warn">,
  flows: readonly Flow[],
): readonly Flow[] {
  if (lab.realNetwork === undefined) return flows;
  const [sender, receiver] = [lab.realNetwork.clockOf("sender"), lab.realNetwork.clockOf("receiver")];
  const moved = (timeMs: number | undefined): number | undefined =>
    timeMs && timeMs - sender.leadMs + receiver.leadMs;
  const longestMs = Math.max(
    ...flows.map(({ connectStartMs, lastByteMs = connectStartMs }) => lastByteMs - connectStartMs),
  );
  if (sender.errorMs + receiver.errorMs > HARMLESS_SHARE * longestMs) {
    warn(
      "An upload starts on the sender's clock and ends on the receiver's, and their difference is not known to 0.5% of its duration. Use a larger size, or run quicgap nearer to the hosts.",
    );
  }
  return flows.map((flow) => ({
    ...flow,
    connectStartMs: flow.connectStartMs - sender.leadMs + receiver.leadMs,
    connectEndMs: moved(flow.connectEndMs),
    requestMs: moved(flow.requestMs),
    firstByteMs: moved(flow.firstByteMs),
    lastByteMs: moved(flow.lastByteMs),
  }));
}
