import { randomUUID } from "node:crypto";
import { isIPv4 } from "node:net";
import { ExplainedError, MachineError, messageOf } from "../../errors.js";
import type { Answer, Transport } from "./agent/knocking.js";
import { ipJson } from "./card.js";
import type { RealEnd } from "./real-end.js";

const PORT = 443;

/** From `ip -json route get`. */
export interface Route {
  readonly dev: string;
  readonly gateway?: string;
  readonly prefsrc?: string;
  readonly table?: string;
}

/** One end's side of the way between the two. */
export interface Side {
  /** On one of its own devices. */
  readonly ownAddress: string;
  /** As the other end knows it, which differs behind NAT. */
  readonly address: string;
  readonly device: string;
  /** Absent where the other end's address is not known. */
  readonly peer?: { readonly address: string; readonly route: Route };
}

interface Device {
  readonly ifname: string;
  readonly addr_info: readonly { readonly local: string }[];
}

export interface Wishes {
  readonly senderAddress?: string;
  readonly receiverAddress?: string;
  readonly shape?: string;
}

function devicesOf(end: RealEnd): Promise<Device[]> {
  return ipJson<Device>(end, "-4", "address", "show");
}

function deviceWith(devices: readonly Device[], address: string | undefined): string | undefined {
  return devices.find(({ addr_info }) => addr_info.some(({ local }) => local === address))?.ifname;
}

async function routeTo(end: RealEnd, address: string, from?: string): Promise<Route> {
  const [route] = await ipJson<Route>(end, "route", "get", address, ...(from ? ["from", from] : [])).catch(
    () => [],
  );
  if (route === undefined) throw new MachineError(`${end.place.name} has no route to ${address}`);
  return route;
}

/** The address on which it faces the world. */
async function usualAddress(end: RealEnd, devices: readonly Device[]): Promise<string | undefined> {
  const login = end.facts.login?.address;
  if (login !== undefined && isIPv4(login)) return login;
  const [route] = await ipJson<Route>(end, "route", "show", "default");
  return devices.find(({ ifname }) => ifname === route?.dev)?.addr_info[0]?.local;
}

async function senderAddresses(
  sender: RealEnd,
  receiver: RealEnd | undefined,
  { senderAddress, receiverAddress, shape }: Wishes,
): Promise<Omit<Side, "peer">> {
  const devices = await devicesOf(sender);
  const ofShaped = devices.find(({ ifname }) => ifname === shape)?.addr_info[0]?.local;
  if (shape !== undefined && ofShaped === undefined) {
    throw new MachineError(
      `${sender.place.name} has no interface ${shape} with an IPv4 address`,
      `It has: ${devices.map(({ ifname }) => ifname).join(", ")}.`,
    );
  }
  const peer = receiverAddress ?? (sender.facts.login ? undefined : receiver?.facts.login?.address);
  const ownAddress =
    (deviceWith(devices, senderAddress) && senderAddress) ??
    ofShaped ??
    (peer !== undefined && isIPv4(peer) ? (await routeTo(sender, peer)).prefsrc : undefined) ??
    (await usualAddress(sender, devices));
  const device = deviceWith(devices, ownAddress);
  if (ownAddress === undefined || device === undefined)
    throw new MachineError(
      `no IPv4 address of ${sender.place.name} was found`,
      senderAddress === undefined
        ? "Name one with --sender-address."
        : `None of its interfaces has ${senderAddress}, and it has no default route, as it would behind NAT.`,
    );
  return { ownAddress, address: senderAddress ?? ownAddress, device };
}

/** Without a client it only finds the port free. */
export async function tryPort(
  server: RealEnd,
  { ownAddress, address }: Pick<Side, "ownAddress" | "address">,
  client: RealEnd | undefined,
  transport: Transport,
  cure = `Open it in the firewalls, or give the right address with --${server.end}-address.`,
): Promise<Answer | undefined> {
  const password = randomUUID();
  const port = `${transport.toUpperCase()} port ${PORT}`;
  const refusal = (what: string, cure: string) => (error: unknown) => {
    throw error instanceof ExplainedError ? error : new MachineError(`${what}: ${messageOf(error)}`, cure);
  };
  await server.agent
    .call("openDoor", transport, ownAddress, PORT, password)
    .catch(
      refusal(
        `${port} of ${server.place.name} cannot be had`,
        "Stop the server that listens there. To measure that one, use `quicgap download --url`.",
      ),
    );
  try {
    return await client?.agent
      .call("knock", transport, address, PORT, password)
      .catch(
        refusal(`${client.place.name} does not reach ${port} of ${server.place.name} at ${address}`, cure),
      );
  } finally {
    await server.agent.call("closeDoor");
  }
}

export interface Needs {
  readonly transports: readonly Transport[];
  readonly hasUploads: boolean;
}

async function facing(end: RealEnd, side: Omit<Side, "peer" | "device">, address: string): Promise<Side> {
  // A host with several cards may choose its route by the source.
  const route = await routeTo(end, address, side.ownAddress);
  return { ...side, device: route.dev, peer: { address, route } };
}

/** Finds the two ends' addresses and devices, and proves that the client reaches the server. */
export async function findPath(
  sender: RealEnd,
  receiver: RealEnd | undefined,
  wishes: Wishes,
  { transports, hasUploads }: Needs,
): Promise<{ sender: Side; receiver?: Side; knockRttMs?: number }> {
  const near = await senderAddresses(sender, receiver, wishes);
  const answers: (Answer | undefined)[] = [];
  for (const transport of transports) answers.push(await tryPort(sender, near, receiver, transport));
  const seenAs = answers[0]?.seenAs ?? wishes.receiverAddress;
  if (seenAs === undefined) return { sender: near };
  const ofSender = await facing(sender, near, seenAs);
  if (receiver === undefined) return { sender: ofSender };
  if ((wishes.receiverAddress ?? seenAs) !== seenAs) {
    throw new MachineError(
      `${receiver.place.name} reaches ${near.address} from ${seenAs}, and not from ${wishes.receiverAddress}`,
      "Give a --sender-address on that network.",
    );
  }
  const ownAddress = (await routeTo(receiver, near.address)).prefsrc ?? seenAs;
  const ofReceiver = await facing(receiver, { ownAddress, address: seenAs }, near.address);
  for (const transport of hasUploads ? transports : [])
    await tryPort(receiver, ofReceiver, sender, transport);
  return {
    sender: ofSender,
    receiver: ofReceiver,
    knockRttMs: Math.min(...answers.flatMap((answer) => answer?.rttMs ?? [])),
  };
}
