import type { End } from "../lab/cpu-limit.js";
import { linkOf } from "../lab/link.js";
import { hostSysctl } from "../lab/tuning.js";
import type { Effect, Levels } from "../study/factor.js";
import { endMtuOf } from "../tunnel/factors.js";
import type { Calls, Report } from "./report.js";
import { type Choices, choicesOf, type Knob, windowOf } from "./tuning.js";

const LEAST_DATAGRAM_BYTES = 1200;
const IP_AND_UDP_HEADER_BYTES = 28;
/** With fewer, the handshake weighs too much, and a probe of the path's MTU may not have come back. */
const LEAST_PACKETS = 2000;

interface Scene {
  readonly settings: Levels;
  readonly choices: Choices;
  /** Of the other end, if that is the endpoint too. */
  readonly peer?: Report;
}

/** Undefined where the knob has no bearing on this end. What it has seen follows "the sender" or "the receiver". */
type Judge = (report: Report, scene: Scene) => Effect | undefined;

function at(end: End, judge: Judge): Judge {
  return (report, scene) => (report.end === end ? judge(report, scene) : undefined);
}

function callsEffect(
  calls: Calls,
  verb: string,
  name: string,
  isBatched: boolean,
  hasTrains: boolean,
): Effect {
  const [used, other] = isBatched ? [calls.batched, calls.single] : [calls.single, calls.batched];
  return {
    holds: used > 0 && other === 0 && (hasTrains || calls.messages === calls.packets),
    seen: `${verb} ${calls.packets} packets as ${calls.messages} messages in ${used} calls of ${name}`,
  };
}

const read: Judge = ({ reads, hasGro }, { choices }) => {
  const [isBatched, isGro] = [choices.read !== "recvmsg", choices.read === "gro"];
  const { holds, seen } = callsEffect(reads, "read", isBatched ? "recvmmsg" : "recvmsg", isBatched, isGro);
  return {
    holds: holds && (hasGro ?? isGro) === isGro,
    seen: `${seen}${hasGro ? ", with UDP_GRO set" : ""}`,
  };
};

const write: Judge = ({ writes, longestBurstBytes, datagramBytes }, { choices }) => {
  const [isBatched, isGso] = [choices.write !== "sendmsg", choices.write === "gso"];
  const { holds, seen } = callsEffect(writes, "wrote", isBatched ? "sendmmsg" : "sendmsg", isBatched, isGso);
  const hadTrains = longestBurstBytes >= 20 * datagramBytes && writes.packets >= LEAST_PACKETS;
  return { holds: holds && !(isGso && hadTrains && writes.messages === writes.packets), seen };
};

const ackEvery: Judge = ({ reads, sentForCount, sentOtherwise, connections }, { choices }) => {
  const seen = `sent ${sentForCount + sentOtherwise} packets for the ${reads.packets} that it read`;
  if (choices.ackEvery === "drain") return { holds: sentForCount === 0, seen };
  // The handshake's packets are answered a flight at a time.
  const isOftenEnough =
    (sentForCount + sentOtherwise + 64 * connections) * choices.ackEvery >= 0.9 * reads.packets;
  // The rest is room for updates of the windows that need a packet of their own.
  const isRareEnough = sentForCount * choices.ackEvery <= 1.1 * reads.packets + choices.ackEvery;
  return {
    holds: isOftenEnough && isRareEnough,
    seen: `${seen}, ${sentForCount} of them after a full count of ${choices.ackEvery}`,
  };
};

const pacing: Judge = ({ pacerWaits, pacedConnections, connections }, { choices }) => ({
  holds: choices.pacing === "on" ? pacedConnections === connections : pacedConnections + pacerWaits === 0,
  seen: `paced ${pacedConnections} of ${connections} connections, and waited ${pacerWaits} times`,
});

const pmtud: Judge = ({ datagramBytes, writes, connections }, { choices, settings }) => {
  const seen = `ended with datagrams of ${datagramBytes} bytes`;
  if (choices.pmtud === "off") return { holds: datagramBytes === LEAST_DATAGRAM_BYTES, seen };
  const [mtu, { pathMtu }] = [endMtuOf(settings), linkOf(settings)];
  // Where probes get lost, on the path or at a peer that takes no jumbo frames, the search takes long.
  const isQuick = pathMtu === undefined && mtu <= 1500 && writes.packets >= LEAST_PACKETS * connections;
  const mustGrow = isQuick && mtu - IP_AND_UDP_HEADER_BYTES > LEAST_DATAGRAM_BYTES;
  return { holds: !mustGrow || datagramBytes > LEAST_DATAGRAM_BYTES, seen };
};

/** quiche tells BBR from the other two, but not those from each other. */
const cc: Judge = ({ bbrConnections, connections }, { choices }) => ({
  holds: bbrConnections === (choices.cc === "bbr" ? connections : 0),
  seen: `was started with ${choices.cc}, and ran BBR on ${bbrConnections} of ${connections} connections`,
});

function windowJudge(knob: "streamWindow" | "connectionWindow"): Judge {
  return ({ mostReceivedBytes, elapsedMs }, { choices, settings, peer }) => {
    const { firstBytes, mostBytes } = windowOf(knob, choices);
    const told = knob === "streamWindow" ? peer?.peerStreamWindowBytes : peer?.peerConnectionWindowBytes;
    if (told) return { holds: told === firstBytes, seen: `announced ${told} bytes, as the sender read it` };
    const { rttMs = 0, jitterMs } = linkOf(settings);
    const leastRttMs = rttMs - 2 * jitterMs;
    if (leastRttMs < 1) return { holds: true, seen: `was started with ${firstBytes} bytes` };
    const eachBytes = Math.round(mostReceivedBytes / (elapsedMs / leastRttMs + 1));
    // The rest is room for headers and for packets that came twice.
    return { holds: eachBytes <= 1.5 * mostBytes, seen: `got ${eachBytes} bytes in each round trip` };
  };
}

const socketBuffer: Judge = ({ receiveBufferBytes, end }, { choices, settings }) => {
  if (end === "receiver" && "udp-buffer" in settings) return undefined;
  const asked = choices.socketBuffer;
  const expected =
    asked === "default"
      ? Number(hostSysctl("net.core.rmem_default", end) ?? receiveBufferBytes)
      : 2 * Math.min(asked, Number(hostSysctl("net.core.rmem_max", end) ?? Infinity));
  return {
    holds: receiveBufferBytes === expected,
    seen: `had a receive buffer of ${receiveBufferBytes} bytes, as the kernel counts`,
  };
};

const JUDGES: Readonly<Record<Knob, Judge>> = {
  read,
  write,
  ackEvery: at("receiver", ackEvery),
  pacing: at("sender", pacing),
  pmtud: at("sender", pmtud),
  cc: at("sender", cc),
  streamWindow: at("receiver", windowJudge("streamWindow")),
  connectionWindow: at("receiver", windowJudge("connectionWindow")),
  socketBuffer,
};

/** Where something does not hold, it alone is told. */
export function effectOf(
  knobs: readonly Knob[],
  settings: Levels,
  reports: readonly Report[],
): Effect | undefined {
  if (reports.length === 0) return { holds: false, seen: "the endpoint gave no report" };
  const choices = choicesOf(settings);
  const found = reports.flatMap((report) =>
    knobs.flatMap((knob) => {
      const effect = JUDGES[knob](report, {
        settings,
        choices,
        peer: reports.find((other) => other !== report),
      });
      return effect ? [{ ...effect, seen: `the ${report.end} ${effect.seen}` }] : [];
    }),
  );
  if (found.length === 0) return undefined;
  return found.find(({ holds }) => !holds) ?? { holds: true, seen: found.map(({ seen }) => seen).join("; ") };
}
