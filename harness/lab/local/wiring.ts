import { randomBytes } from "node:crypto";
import { closeSync, openSync } from "node:fs";
import type { End } from "../cpu-limit.js";
import type { Link } from "../link.js";
import { BEHIND_PROXY, TUNNEL_NETWORK } from "../tunnel-network.js";
import type { LocalHost } from "./local-host.js";

export interface Hosts {
  readonly sender: LocalHost;
  readonly router: LocalHost;
  readonly receiver: LocalHost;
}

interface Port {
  readonly device: string;
  readonly address: string;
}

/** Tracepoints tell devices apart by name alone, so it has none that a machine's own card may have. */
export const SENDER: Port = { device: "quicgap0", address: "10.77.1.2" };
export const ROUTER_TO_SENDER: Port = { device: "sender", address: "10.77.1.1" };
export const ROUTER_TO_RECEIVER: Port = { device: "receiver", address: "10.77.2.1" };
export const RECEIVER_ADDRESS = "10.77.2.2";
export const LAB_NETWORK = "10.77.0.0/16";
/** Every address in here is the sender's, so that any number of origins needs no further set-up. */
export const ORIGIN_NETWORK = "10.77.128.0/17";
/** The same for a server that takes uploads at the receiver. */
const UPLOAD_NETWORK = "10.77.64.0/18";
/** The last of those. Rivals connect from it, which gives them a route of their own and tells their packets apart. */
export const RIVAL_ADDRESS = "10.77.127.254";

export function originAddress(index: number, end: End = "sender"): string {
  return `10.77.${(end === "sender" ? 128 : 64) + Math.floor(index / 250)}.${1 + (index % 250)}`;
}

function macOf(port: Port): string {
  const octets = port.address.split(".").map((octet) => Number(octet).toString(16).padStart(2, "0"));
  return ["02", "00", ...octets].join(":");
}

function pair(near: Port, far: Port, descriptor: number): string {
  const end = (port: Port): string =>
    `name ${port.device} address ${macOf(port)} numtxqueues 1 numrxqueues 1`;
  return `link add ${end(near)} type veth peer ${end(far)} netns /proc/self/fd/${descriptor}`;
}

function bringUp(own: Port, peer: Port): string[] {
  return [
    // No IPv6 address and no ARP: the link then carries nothing but what a trial sends.
    `link set ${own.device} addrgenmode none`,
    `address add ${own.address}/24 dev ${own.device}`,
    `link set ${own.device} up`,
    `neighbour add ${peer.address} lladdr ${macOf(peer)} dev ${own.device} nud permanent`,
  ];
}

function ip(
  host: LocalHost,
  commands: readonly string[],
  descriptors: readonly number[] = [],
): Promise<string> {
  return host.administer(["ip", "-batch", "-"], `${commands.join("\n")}\n`, descriptors);
}

/** The sysctl for congestion control is refused inside a namespace; a route's choice is not. */
export function defaultRoute(gateway: Port, congestionControl: string): string {
  return `route replace default via ${gateway.address} congctl ${congestionControl}`;
}

async function setUpEnd(host: LocalHost, own: Port, gateway: Port, locals: readonly string[]): Promise<void> {
  await ip(host, [
    "link set lo up",
    ...bringUp(own, gateway),
    defaultRoute(gateway, "cubic"),
    ...locals.map((network) => `route add local ${network} dev lo`),
    // A tunnel's routes are narrower. When they are gone, its traffic must not take the default route.
    `route add unreachable ${TUNNEL_NETWORK}`,
  ]);
  await host.administer([
    ...["sysctl", "--quiet", "--write"],
    // Or TCP would start each trial with what it learnt in the last, and QUIC would not.
    "net.ipv4.tcp_no_metrics_save=1",
    // The server listens on port 443 without being root.
    "net.ipv4.ip_unprivileged_port_start=0",
  ]);
}

/** For `ip -batch` on each host. The router alone knows of the path's MTU. */
export function sizeCommands({ mtu, pathMtu }: Link, receiverDevice: string): [keyof Hosts, string][] {
  const set = (bytes: number, ...devices: string[]): string =>
    devices.map((device) => `link set ${device} mtu ${bytes}\n`).join("");
  // Routes, since a device would also refuse to receive what is larger, and count it as its own drop.
  const routes = [
    `${ORIGIN_NETWORK} via ${SENDER.address}`,
    `${SENDER.address} dev ${ROUTER_TO_SENDER.device}`,
    `${UPLOAD_NETWORK} via ${RECEIVER_ADDRESS}`,
    `${RECEIVER_ADDRESS} dev ${ROUTER_TO_RECEIVER.device}`,
  ].map((route) => `route replace ${route} mtu ${pathMtu ?? mtu}\n`);
  return [
    ["sender", set(mtu, SENDER.device)],
    ["receiver", set(mtu, receiverDevice)],
    ["router", set(mtu, ROUTER_TO_SENDER.device, ROUTER_TO_RECEIVER.device) + routes.join("")],
  ];
}

/** Joins sender, router and receiver, with no route to anywhere else. Gives the receiver's device. */
export async function wire({ sender, router, receiver }: Hosts): Promise<string> {
  // Its NAPI thread is found by this name among all the machine's threads.
  const receiverPort: Port = { device: `q${randomBytes(3).toString("hex")}`, address: RECEIVER_ADDRESS };
  const descriptors = [sender, receiver].map((host) => openSync(host.namespaces.procPath("ns/net"), "r"));
  try {
    const commands = [
      pair(ROUTER_TO_SENDER, SENDER, 3),
      pair(ROUTER_TO_RECEIVER, receiverPort, 4),
      ...bringUp(ROUTER_TO_SENDER, SENDER),
      ...bringUp(ROUTER_TO_RECEIVER, receiverPort),
      `route add ${ORIGIN_NETWORK} via ${SENDER.address}`,
      `route add ${UPLOAD_NETWORK} via ${RECEIVER_ADDRESS}`,
    ];
    await ip(router, commands, descriptors);
  } finally {
    for (const descriptor of descriptors) closeSync(descriptor);
  }
  await router.administer(["sysctl", "--quiet", "--write", "net.ipv4.ip_forward=1"]);
  await setUpEnd(sender, SENDER, ROUTER_TO_SENDER, [ORIGIN_NETWORK, BEHIND_PROXY.sender]);
  await setUpEnd(receiver, receiverPort, ROUTER_TO_RECEIVER, [UPLOAD_NETWORK, BEHIND_PROXY.receiver]);

  // A plain veth pair passes 64 kB trains whole. Cut them to the MTU, and let the receiver merge them again.
  const segmentation = ["tso", "gso", "tx-udp-segmentation", "tx-gso-list"].flatMap((name) => [name, "off"]);
  await router.administer(["ethtool", "--offload", ROUTER_TO_RECEIVER.device, ...segmentation]);
  await receiver.administer(["ethtool", "--offload", receiverPort.device, "gro", "on"]);
  return receiverPort.device;
}
