import type { Evidence } from "../results/evidence.js";
import type { Effect } from "../study/factor.js";
import { directPackets, segmentsReceived, wirePacketsOfSender } from "./packets.js";

/** With fewer, pings and the edges of the window weigh too much. */
const LEAST_PACKETS = 2000;

/**
 * Whether one end's stack handled QUIC's packets in trains, or singly, as it was told to. A slow transfer forms
 * no trains, and TCP forms its own, so neither is judged.
 */
export function trainsEffect(
  evidence: Evidence,
  end: "sender" | "receiver",
  isOn: boolean,
): Effect | undefined {
  const packets = directPackets(evidence);
  if (packets === undefined || packets.sender.TcpOutSegs) return undefined;
  // The receiver counts each packet of a train in the second, so that losses on the way do not matter.
  const [handled, carried] =
    end === "sender"
      ? [packets.sender.IpOutRequests, wirePacketsOfSender(packets)]
      : [packets.receiver.IpInReceives, segmentsReceived(packets)];
  if (!handled || !carried || carried < LEAST_PACKETS) return undefined;
  const hasTrains = carried > 1.5 * handled;
  if (isOn && !hasTrains) return undefined;
  return { holds: hasTrains === isOn, seen: `the ${end}'s stack handled ${carried} packets as ${handled}` };
}
