import type { Bottleneck } from "../bottleneck/cause.js";
import { ENDS } from "../lab/cpu-limit.js";
import { hostSysctl, UDP_BUFFER_LIMITS } from "../lab/tuning.js";
import type { Cure, Factor, Levels } from "../study/factor.js";
import { effectOf } from "./effects.js";
import { isAt, levels } from "./levels.js";
import { reportsIn } from "./report.js";
import { allCures, type Choices, choicesOf, KNOBS, type Knob, levelOf, windowOf } from "./tuning.js";

export const IN_APPLICATION = "a program on quiche";

/** How a program of one's own gets each cure. */
export function cureLine(knob: Knob, cured: Choices): string {
  const { ackEvery, streamWindow, connectionWindow, socketBuffer, cc } = cured;
  return {
    read: "setsockopt(fd, SOL_UDP, UDP_GRO, &(int){1}, sizeof(int)); // and read with recvmmsg",
    write: "// Send equal packets in one message, with a UDP_SEGMENT control message",
    ackEvery: `// While a body arrives, call send() after ${ackEvery} packets, a gap, or a quarter of the round trip`,
    pacing: "// Send a millisecond's worth of packets at a time, at 1.25 * cwnd / rtt",
    pmtud: "config.discover_pmtu(true); config.set_max_send_udp_payload_size(mtu - 28);",
    cc: `config.set_cc_algorithm_name("${cc}")?;`,
    streamWindow: `config.set_initial_max_stream_data_bidi_local(${streamWindow}); config.set_max_stream_window(${streamWindow});`,
    connectionWindow: `config.set_initial_max_data(${connectionWindow}); config.set_max_connection_window(${connectionWindow});`,
    socketBuffer: `setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &(int){${socketBuffer}}, sizeof(int)); // and SO_SNDBUF`,
  }[knob];
}

function helps(knob: Knob, settings: Levels, { cause, kind }: Bottleneck, cured: Choices): boolean {
  const now = choicesOf(settings);
  const isCpu = cause === "receiver-cpu" || cause === "sender-cpu";
  switch (knob) {
    case "read":
      return cause === "receiver-cpu" && isAt("receiver", settings);
    case "write":
      // Trains also spare the receiver's kernel.
      return isCpu && isAt("sender", settings);
    case "ackEvery":
      return (
        isCpu &&
        isAt("receiver", settings) &&
        (now.ackEvery === "drain" || now.ackEvery < Number(cured.ackEvery))
      );
    case "pmtud":
      return isCpu && isAt("sender", settings);
    case "pacing":
      return (
        (cause === "socket-buffer" || (cause === "loss" && kind === "bursts")) && isAt("sender", settings)
      );
    case "cc":
      return cause === "loss" && kind === "random" && isAt("sender", settings);
    case "socketBuffer":
      return (
        cause === "socket-buffer" &&
        isAt(kind === "sender" ? "sender" : "receiver", settings) &&
        !("udp-buffer" in settings) &&
        (now.socketBuffer === "default" || now.socketBuffer < Number(cured.socketBuffer))
      );
    default:
      return (
        cause === "flow-control" &&
        kind !== "sender" &&
        isAt("receiver", settings) &&
        windowOf(knob, now).firstBytes < windowOf(knob, cured).firstBytes
      );
  }
}

function curesOf(knob: Knob, settings: Levels, bottleneck: Bottleneck): Cure[] {
  const all = allCures(settings);
  const socketBuffer = Math.min(Number(all.socketBuffer), largestBufferBytes());
  const cured: Choices = { ...all, cc: "bbr", socketBuffer };
  if (choicesOf(settings)[knob] === cured[knob] || !helps(knob, settings, bottleneck, cured)) return [];
  return [{ level: levelOf(knob, cured), where: IN_APPLICATION, line: cureLine(knob, cured) }];
}

function largestBufferBytes(): number {
  return Math.min(...ENDS.map((end) => Number(hostSysctl(UDP_BUFFER_LIMITS.receive, end) ?? Infinity)));
}

function whyNoSocketBuffer(settings: Levels): string | undefined {
  if ("udp-buffer" in settings && isAt("receiver", settings))
    return "udp-buffer and quiche.socketBuffer both set the receiver's buffer";
  const [bytes, limit] = [choicesOf(settings).socketBuffer, UDP_BUFFER_LIMITS.receive];
  if (bytes === "default" || bytes <= largestBufferBytes()) return undefined;
  return `${limit} allows a UDP buffer of ${largestBufferBytes()} bytes. To lift that: sysctl -w ${limit}=${bytes}`;
}

/** Client and server list the same objects, by which the catalog knows that they share them. */
export const factors: readonly Factor[] = [
  { ...levels.cures, effect: (settings, evidence) => effectOf(KNOBS, settings, reportsIn(evidence)) },
  ...KNOBS.map(
    (knob): Factor => ({
      ...levels[knob],
      ...(knob === "socketBuffer" && { unsupported: whyNoSocketBuffer }),
      effect: (settings, evidence) => effectOf([knob], settings, reportsIn(evidence)),
      cures: (settings, bottleneck) => curesOf(knob, settings, bottleneck),
    }),
  ),
];
