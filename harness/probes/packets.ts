import type { WireCounters } from "../lab/lab.js";
import { ETHERNET_HEADER_BYTES } from "../lab/link.js";
import { deviceCounters, protocolCounters } from "../lab/network-counters.js";
import { TUN_DEVICE } from "../lab/tunnel-network.js";
import { type Evidence, evidenceFile } from "../results/evidence.js";
import type { Metric } from "../study/metric.js";
import type { TrialContext } from "../trial/plugin.js";
import { type Absent, megabitsPerSecond, type Reading, sum } from "../trial/reading.js";
import type { Span } from "../trial/workload.js";
import { PING_FRAME_BYTES } from "./ping.js";
import type { Probe } from "./probe.js";

/** The kernel's counters of packets that reached a socket and found no room there. */
const SOCKET_DROPS = [
  "UdpRcvbufErrors",
  "TcpExtTCPRcvQDrop",
  "TcpExtTCPBacklogDrop",
  "TcpExtTCPOFODrop",
  "TcpExtTCPZeroWindowDrop",
];

const UNSEEN: Absent = { absent: "the network's own queues cannot be seen" };
const MERGED: Absent = { absent: "the card merged packets before it counted them" };
const MERGED_WARNING =
  "The card merged packets before it counted them, so the rate on the wire lacks their headers, which are up to 5%.";
const LATE: Absent = { absent: "the hosts' counters were read too long after the clock had stopped" };
const LATE_WARNING =
  "The transfer went on while the hosts were told to stop, and the sender's CPU includes that time. Use a longer duration, or run quicgap nearer to the hosts.";
const LATE_SHARE = 0.02;
/** SSH's own, and a connection's last words. */
const LATE_BYTES = 20_000;
/** Some cards count a frame's checksum and its VLAN tag. */
const TRAILER_BYTES = 8;

/** All as the growth over the window. */
export interface PacketEvidence {
  readonly wire: WireCounters;
  readonly queueDrops: number;
  /** The kernel's counters that moved, by their names in `nstat`, and a few of the devices'. */
  readonly receiver: Readonly<Record<string, number>>;
  readonly sender: Readonly<Record<string, number>>;
  /** On real hosts: the bottleneck's queue is not the lab's. */
  readonly isQueueUnseen?: boolean;
  /** On real hosts: the card had merged packets before it counted them. */
  readonly isWireMerged?: boolean;
  /** On real hosts: the counters were read so late that a transfer which was cut off had gone on. */
  readonly isLate?: boolean;
}

export const packetFile = evidenceFile<PacketEvidence>("packets.json");

const metrics: Metric[] = [
  {
    name: "wireMbps",
    title: "rate on the wire",
    unit: "Mbit/s",
    help: "all that the link carried towards the receiver, Ethernet headers included, over durationMs",
  },
  {
    name: "wirePackets",
    title: "packets on the wire",
    unit: "",
    help: "packets that the link carried towards the receiver",
    prominent: true,
  },
  {
    name: "meanPacketBytes",
    title: "mean packet size",
    unit: "bytes",
    help: "of wirePackets, Ethernet header included",
  },
  {
    name: "stackPackets",
    title: "packets after GRO",
    unit: "",
    help: "what is left of wirePackets for the receiver's IP stack, once GRO has merged what it can",
    better: "lower",
    prominent: true,
  },
  {
    name: "ackPackets",
    title: "packets sent back",
    unit: "",
    help: "all that the receiver sent: ACKs, and a few for the handshake and the request",
    better: "lower",
  },
  {
    name: "socketDrops",
    title: "drops at the socket",
    unit: "",
    help: "packets, counted after GRO, that found the receiver's socket buffer full",
    better: "lower",
    canBeZero: true,
  },
  {
    name: "linkDrops",
    title: "drops on the link",
    unit: "",
    help: "packets that found the link's queue or the receiver's ring full",
    better: "lower",
    canBeZero: true,
  },
];

function parseHost([dev = "", ...tables]: readonly string[]): Record<string, number> {
  const { lo, [TUN_DEVICE]: tun, ...cards } = deviceCounters(dev);
  return {
    ...protocolCounters(tables.join("")),
    LoopbackPackets: lo?.receivedPackets ?? 0,
    TunnelPackets: tun?.receivedPackets ?? 0,
    TunnelBytes: tun?.receivedBytes ?? 0,
    DeviceSentPackets: sum(Object.values(cards).map((card) => card.sentPackets)),
  };
}

function moved(before: readonly string[], after: readonly string[]): Record<string, number> {
  const earlier = parseHost(before);
  const growth = Object.entries(parseHost(after)).map(
    ([name, value]) => [name, value - (earlier[name] ?? 0)] as const,
  );
  return Object.fromEntries(growth.filter(([, value]) => value !== 0));
}

/** Only reads, and leaves the parsing until later: it runs while the other probes' windows are open. */
function snapshot(trial: TrialContext): Promise<[wire: WireCounters, receiver: string[], sender: string[]]> {
  const files = ["dev", "snmp", "netstat"];
  return Promise.all([
    trial.lab.wireCounters(),
    Promise.all(files.map((name) => trial.receiver.readNetworkCounters(name))),
    Promise.all(files.map((name) => trial.sender.readNetworkCounters(name))),
  ]);
}

/** What the receiver's IP stack got, counted as before GRO, whatever its ECN mark. */
export function segmentsReceived({ receiver }: Pick<PacketEvidence, "receiver">): number {
  return sum(["NoECT", "ECT0", "ECT1", "CE"].map((mark) => receiver[`IpExtIn${mark}Pkts`] ?? 0));
}

/** What reached an end's IP stack from the link, after GRO. */
export function fromLink(counters: PacketEvidence["receiver"]): number {
  return (counters.IpInReceives ?? 0) - (counters.LoopbackPackets ?? 0) - (counters.TunnelPackets ?? 0);
}

/** Undefined in a tunnel, where the wire's packets are not the client's and the server's, and the kernel counts both. */
export function directPackets(evidence: Evidence): PacketEvidence | undefined {
  const packets = packetFile.read(evidence);
  return packets?.receiver.TunnelPackets ? undefined : packets;
}

/** The wire's packets that left the sender's own stack. Pings do not, where the sender is a guest. */
export function wirePacketsOfSender({ wire, sender, receiver }: PacketEvidence): number {
  return wire.packets - (sender.IcmpOutEchos ? 0 : (receiver.IcmpInEchos ?? 0));
}

export function wireBytesOf({ wire, receiver }: PacketEvidence): number {
  return wire.bytes - (receiver.IcmpInEchos ?? 0) * PING_FRAME_BYTES;
}

function readPackets(saved: PacketEvidence, span: Span): Reading {
  if (saved.isLate)
    return { values: Object.fromEntries(metrics.map(({ name }) => [name, LATE])), warnings: [LATE_WARNING] };
  const { wire, queueDrops, receiver, sender } = saved;
  const count = (name: string): number => receiver[name] ?? 0;
  // The lab's own pings and a browser's control connection are no part of the transfer.
  const pings = count("IcmpInEchos");
  const wirePackets = wire.packets - pings;
  const wireBytes = wireBytesOf(saved);
  const stackPackets = fromLink(receiver) - pings;
  const socketDrops = sum(SOCKET_DROPS.map(count));
  return {
    values: {
      wireMbps: megabitsPerSecond(wireBytes, span.durationMs),
      wirePackets,
      meanPacketBytes: wireBytes / wirePackets,
      stackPackets,
      ackPackets: count("DeviceSentPackets") - count("IcmpOutEchoReps"),
      socketDrops,
      linkDrops: saved.isQueueUnseen ? UNSEEN : queueDrops + wire.drops,
      ...(saved.isWireMerged && { wirePackets: MERGED, meanPacketBytes: MERGED }),
    },
    ...(saved.isWireMerged && { warnings: [MERGED_WARNING] }),
    signs: {
      packets: {
        wireBytes,
        wirePackets,
        stackPackets,
        uplinkBytes:
          (sender.IpExtInOctets ?? 0) -
          (sender.TunnelBytes ?? 0) +
          ETHERNET_HEADER_BYTES * ((sender.IpInReceives ?? 0) - (sender.TunnelPackets ?? 0)),
        queueDrops,
        ringDrops: wire.drops,
        socketDrops,
        tcpTimeouts: count("TcpExtTCPTimeouts") + (sender.TcpExtTCPTimeouts ?? 0),
      },
    },
  };
}

export const packetProbe: Probe = {
  name: "packet",
  shareable: ["packets.json"],
  metrics,
  async watch(trial) {
    let before: Awaited<ReturnType<typeof snapshot>>;
    return {
      async open() {
        before = await snapshot(trial);
      },
      async close() {
        const [wire, receiver, sender] = await snapshot(trial);
        const [wireBefore, receiverBefore, senderBefore] = before;
        const [packets, bytes] = [wire.packets - wireBefore.packets, wire.bytes - wireBefore.bytes];
        const real = trial.lab.realNetwork;
        const isWireMerged =
          real &&
          (real.mergesBeforeCounting || bytes > packets * (trial.link.plan.link.frameBytes + TRAILER_BYTES));
        // Asking again takes as long as stopping the transfer and asking did.
        const isLate =
          real && (await trial.lab.wireCounters()).bytes - wire.bytes > LATE_SHARE * bytes + LATE_BYTES;
        packetFile.save(trial.evidence, {
          ...(isLate && { isLate }),
          ...(real && !real.hasQueue && { isQueueUnseen: true }),
          ...(isWireMerged && { isWireMerged }),
          queueDrops: await trial.lab.queueDrops(),
          wire: { packets, bytes, drops: wire.drops - wireBefore.drops },
          receiver: moved(receiverBefore, receiver),
          sender: moved(senderBefore, sender),
        });
      },
    };
  },
  read(evidence, span) {
    const saved = packetFile.read(evidence);
    return saved && readPackets(saved, span);
  },
};
