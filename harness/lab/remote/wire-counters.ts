import type { Card } from "../../results/run.js";
import type { WireCounters } from "../lab.js";
import { ETHERNET_HEADER_BYTES } from "../link.js";
import { deviceCounters } from "../network-counters.js";
import type { RealEnd } from "./real-end.js";

/** What the receiver's card took in, or what the sender's sent where the receiver is out of reach. */
export async function cardCounters(
  { end, host }: RealEnd,
  { device, driver, offloads }: Card,
): Promise<WireCounters> {
  const counters = deviceCounters(await host.readNetworkCounters("dev"))[device];
  if (counters === undefined) throw new Error(`${device} is gone`);
  if (end === "sender")
    return { packets: counters.sentPackets, bytes: counters.sentBytes, drops: counters.sendDrops };
  const { receivedPackets: packets, receivedBytes, receiveDrops: drops } = counters;
  // A veth that has GRO counts a packet once that has taken the Ethernet header off.
  const lacksHeaders = driver === "veth" && offloads["generic-receive-offload"];
  return { packets, bytes: receivedBytes + (lacksHeaders ? ETHERNET_HEADER_BYTES * packets : 0), drops };
}
