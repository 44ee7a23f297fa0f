import type { Bucket } from "../bucket.js";
import type { AdministeredHost } from "../host.js";
import type { WireCounters } from "../lab.js";
import { ETHERNET_HEADER_BYTES } from "../link.js";
import { deviceCounters } from "../network-counters.js";
import { ROUTER_TO_RECEIVER, ROUTER_TO_SENDER } from "./wiring.js";

const { device } = ROUTER_TO_RECEIVER;

function commandsFor(port: string, bucket: Bucket | null): string[] {
  // A change of kind throws away the old queue with its packets and its counters.
  const empty = `qdisc replace dev ${port} root handle 2: pfifo`;
  if (bucket === null) return [empty, `qdisc delete dev ${port} root`];
  const { bytesPerS, burstBytes, queueBytes, largestBytes } = bucket;
  // The peak rate is never reached. Its bucket is there for its size, beyond which a train is cut up.
  const tbf = `rate ${bytesPerS}bps burst ${burstBytes} limit ${queueBytes} peakrate 1tbit mtu ${largestBytes}`;
  return [empty, `qdisc replace dev ${port} root handle 1: tbf ${tbf}`];
}

export async function shape(
  router: AdministeredHost,
  [down, up]: readonly [Bucket, Bucket | null],
): Promise<void> {
  const commands = [...commandsFor(device, down), ...commandsFor(ROUTER_TO_SENDER.device, up)];
  await router.administer(["tc", "-batch", "-"], `${commands.join("\n")}\n`);
}

export async function queueDrops(router: AdministeredHost): Promise<number> {
  const output = await router.administer([
    "tc",
    "-json",
    "-statistics",
    "qdisc",
    "show",
    "dev",
    device,
    "root",
  ]);
  const [queue] = JSON.parse(output) as { drops: number }[];
  if (queue === undefined) throw new Error("the link has no queue");
  return queue.drops;
}

export async function wireCounters(router: AdministeredHost): Promise<WireCounters> {
  const counters = deviceCounters(await router.readNetworkCounters("dev"))[device];
  if (counters === undefined) throw new Error("the link is gone");
  const { sentPackets: packets, sentBytes, sendDrops: drops } = counters;
  // A veth whose peer has GRO counts a packet once that has taken the Ethernet header off.
  return { packets, bytes: sentBytes + ETHERNET_HEADER_BYTES * packets, drops };
}
