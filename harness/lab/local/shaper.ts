import type { WireCounters } from "../lab.js";
import type { Link } from "../link.js";
import { deviceCounters } from "../network-counters.js";
import type { LocalHost } from "./local-host.js";
import { ROUTER_TO_RECEIVER } from "./wiring.js";

const { device } = ROUTER_TO_RECEIVER;

export async function shape(router: LocalHost, link: Link): Promise<void> {
  const commands = [
    // A change of kind throws away the old queue with its packets and its counters.
    `qdisc replace dev ${device} root handle 2: pfifo`,
    `qdisc replace dev ${device} root handle 1: tbf rate ${link.rateBps}bit burst ${link.burstBytes} limit ${link.queueBytes}`,
  ];
  await router.administer(["tc", "-batch", "-"], `${commands.join("\n")}\n`);
}

export async function queueDrops(router: LocalHost): Promise<number> {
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

export async function wireCounters(router: LocalHost): Promise<WireCounters> {
  const counters = deviceCounters(await router.readNetworkCounters("dev"))[device];
  if (counters === undefined) throw new Error("the link is gone");
  return { packets: counters.sentPackets, bytes: counters.sentBytes, drops: counters.sendDrops };
}
