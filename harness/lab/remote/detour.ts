import { randomBytes } from "node:crypto";
import { MachineError } from "../../errors.js";
import { RECEIVER_ADDRESS, ROUTER_TO_RECEIVER, ROUTER_TO_SENDER, SENDER } from "../local/wiring.js";
import { ipJson, linkDetails } from "./card.js";
import type { Side } from "./path.js";
import type { RealEnd } from "./real-end.js";

const HOST_MAC = "02:00:0a:4d:01:02";

interface Plan {
  readonly device: string;
  readonly ownAddress: string;
  readonly peerAddress: string;
  readonly ownMac: string;
  readonly nextHopMac: string;
  readonly mtu: number;
  /** The host's ends of the two veth pairs: towards its own stack, and towards the card. */
  readonly inner: string;
  readonly outer: string;
  readonly sshPorts: readonly number[];
}

/** The router's ports pose as the next hop and as the card, so frames enter and leave with the addresses that they need. */
function pairs({ inner, outer, ownMac, nextHopMac, mtu }: Plan): string[] {
  const pair = (near: string, far: string, mac: string): string[] => [
    `link add name ${near} address ${HOST_MAC} mtu ${mtu} type veth peer name ${far} address ${mac} mtu ${mtu} netns /proc/self/fd/3`,
    `link set ${near} addrgenmode none`,
    `link set ${near} up`,
  ];
  return [
    ...pair(inner, ROUTER_TO_SENDER.device, nextHopMac),
    ...pair(outer, ROUTER_TO_RECEIVER.device, ownMac),
    // A reverse-path filter refuses all that comes in on a device without an address.
    `address add 169.254.77.1/32 scope host dev ${inner}`,
  ];
}

function routerCommands({ ownAddress, peerAddress, nextHopMac }: Plan): string[] {
  const ports = [
    [ROUTER_TO_SENDER, SENDER.address, HOST_MAC, ownAddress],
    [ROUTER_TO_RECEIVER, RECEIVER_ADDRESS, nextHopMac, peerAddress],
  ] as const;
  return ports.flatMap(([{ device, address }, neighbour, mac, destination]) => [
    `link set ${device} addrgenmode none`,
    `address add ${address}/24 dev ${device}`,
    `link set ${device} up`,
    `neighbour add ${neighbour} lladdr ${mac} dev ${device} nud permanent`,
    `route add ${destination}/32 via ${neighbour} dev ${device}`,
  ]);
}

/** SSH is left alone, so that a trace's outage or a full queue does not cut quicgap off. */
function filters({ device, inner, outer, peerAddress, sshPorts }: Plan): string[] {
  const filter = (on: string, hook: string, rank: number, rule: string): string =>
    `filter add dev ${on} ${hook} pref ${rank} protocol ip u32 ${rule}`;
  const to = (target: string): string => `action mirred egress redirect dev ${target}`;
  const ssh = sshPorts.flatMap((port) =>
    ["sport", "dport"].map((side) => `match ip protocol 6 0xff match ip ${side} ${port} 0xffff classid 1:1`),
  );
  return [
    `qdisc add dev ${outer} clsact`,
    filter(outer, "ingress", 1, `match ip dst ${peerAddress}/32 ${to(device)}`),
    `qdisc add dev ${device} clsact`,
    filter(device, "egress", 1, `match u32 0 0 indev ${outer} classid 1:1`),
    ...["egress", "ingress"].flatMap((hook) => ssh.map((rule) => filter(device, hook, 2, rule))),
    filter(device, "egress", 3, `match ip dst ${peerAddress}/32 ${to(inner)}`),
    filter(device, "ingress", 3, `match ip src ${peerAddress}/32 ${to(outer)}`),
  ];
}

async function planFor(
  sender: RealEnd,
  side: Side,
  asked: string,
  sshPorts: readonly number[],
): Promise<Plan> {
  const { device, peer, ownAddress } = side;
  const refusal = (cause: string, ...hints: string[]): MachineError =>
    new MachineError(`${asked} of ${sender.place.name} cannot be shaped: ${cause}`, ...hints);
  if (peer === undefined)
    throw refusal("the receiver's address is unknown", "Give it with --receiver-address.");
  if (device !== asked) throw refusal(`what goes to ${peer.address} leaves by ${device}`);
  const { address: ownMac, link_type: type, mtu } = await linkDetails(sender, device);
  if (type !== "ether" || ownMac === undefined) throw refusal("it is no Ethernet interface");
  if (/^qdisc (clsact|ingress) /m.test(await sender.host.administer(["tc", "qdisc", "show", "dev", device])))
    throw refusal("it has tc filters of its own, which quicgap leaves alone");
  const nextHop = peer.route.gateway ?? peer.address;
  // The next hop need not answer: asking makes the kernel look for it.
  await sender.host.administer(["ping", "-n", "-c", "1", "-W", "1", nextHop]).catch(() => {});
  const [neighbour] = await ipJson<{ lladdr?: string }>(sender, "neighbour", "show", nextHop, "dev", device);
  if (neighbour?.lladdr === undefined) throw refusal(`its next hop, ${nextHop}, does not answer`);
  const name = `qg${randomBytes(3).toString("hex")}`;
  const ends = { inner: `${name}i`, outer: `${name}o` };
  return {
    device,
    ownAddress,
    peerAddress: peer.address,
    ownMac,
    nextHopMac: neighbour.lladdr,
    mtu,
    sshPorts,
    ...ends,
  };
}

/**
 * Leads what passes between the two ends through the lab's own router, inside the sender. A queue on the card
 * itself would not do: the sender's sockets would feel it and hold back, and it would replace the host's.
 * Gives the device on which the sender's programs' packets can be captured.
 */
export async function openDetour(
  sender: RealEnd,
  side: Side,
  asked: string,
  sshPorts: readonly number[],
): Promise<string> {
  const plan = await planFor(sender, side, asked, sshPorts);
  const { agent, host, router } = sender;
  const lines = (commands: readonly string[]): string => `${commands.join("\n")}\n`;
  for (const device of [plan.inner, plan.outer])
    await agent.call("keepUndo", { argv: ["ip", "link", "delete", device] });
  await agent.call("openRouter", lines(pairs(plan)));
  await router.administer(["ip", "-batch", "-"], lines(routerCommands(plan)));
  await router.administer(["sysctl", "--quiet", "--write", "net.ipv4.ip_forward=1"]);
  // The answers come in on another device than the one that their route names.
  await agent.call("change", `/proc/sys/net/ipv4/conf/${plan.inner}/rp_filter`, "2");
  await agent.call("keepUndo", { argv: ["tc", "qdisc", "delete", "dev", plan.device, "clsact"] });
  await host.administer(["tc", "-batch", "-"], lines(filters(plan)));
  return plan.inner;
}
