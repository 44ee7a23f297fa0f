import type { Disclosure, TuningChange } from "../results/run.js";
import { type Factor, type Levels, settingOf } from "../study/factor.js";
import { choiceFactor } from "../study/factor-kinds.js";
import { parseBytes } from "../study/units.js";
import { NATIVE_PREFIX } from "../toolbox/layer.js";
import type { End } from "./cpu-limit.js";
import { SCRATCH } from "./host.js";
import { linkOf } from "./link.js";
import { hostSysctl } from "./sysctl.js";
import { tcpCcNote } from "./tcp-cc.js";

export { hostSysctl };

const MIB = 2 ** 20;
export const LEAST_SOCKET_BUFFER_BYTES = 4 * MIB;

/** Eight times this has to fit the kernel's 32-bit settings. */
const LARGEST_SOCKET_BUFFER_BYTES = 128 * MIB;
export const UDP_LIBRARY = `${NATIVE_PREFIX}/lib/libquicgap_udp_buffer.so`;
export const UDP_BUFFER_LIMITS = { receive: "net.core.rmem_max", send: "net.core.wmem_max" } as const;
/** Where the preloaded library notes each buffer that it has set to an exact size. */
export const UDP_GRANTS_PATH = `${SCRATCH}/udp-buffers`;
export const TCP_BUFFERS = {
  receiver: { factor: "tcp-rmem", sysctl: "net.ipv4.tcp_rmem" },
  sender: { factor: "tcp-wmem", sysctl: "net.ipv4.tcp_wmem" },
} as const;

export const tuningFactor: Factor<"fair" | "stock"> = choiceFactor({
  name: "tuning",
  help: "fair gives both protocols buffers sized for the link; stock runs each program as it ships",
  choices: { fair: "fair", stock: "stock" },
  defaults: ["fair"],
});

export function isFair(settings: Levels): boolean {
  return settingOf(settings, tuningFactor) === "fair";
}

/** Large enough to hold all that is in flight, the link's queue included, so that no socket is the limit. */
export function socketBufferBytes(settings: Levels): number {
  const { bdpBytes, queueBytes } = linkOf(settings);
  const bytes = Math.ceil((bdpBytes + queueBytes) / MIB) * MIB;
  return Math.min(Math.max(bytes, LEAST_SOCKET_BUFFER_BYTES), LARGEST_SOCKET_BUFFER_BYTES);
}

/** The size that one of the buffers' own factors gives, which comes before the tuning's. */
export function chosenBytes(settings: Levels, factor: string): number | undefined {
  const level = settings[factor];
  return level === undefined ? undefined : parseBytes(level);
}

export function tcpBufferValue(end: End, bytes: number): string {
  return `4096 ${end === "receiver" ? bytes : Math.min(16_384, bytes)} ${bytes}`;
}

export function udpBufferLine(bytes: number): string {
  return `setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &(int){${bytes}}, sizeof(int));`;
}

interface Sysctl {
  readonly end: "sender" | "receiver";
  readonly name: string;
  readonly value: string;
  readonly stock: string;
  readonly why: string;
  /** The factor that gave the value, if it was not the tuning. */
  readonly factor?: string;
}

/** The TCP settings of both ends. A stock cell sets them too, to undo the trial before it. */
export function tcpSettings(settings: Levels): Sysctl[] {
  const bytes = socketBufferBytes(settings);
  const sysctl = (
    end: Sysctl["end"],
    name: string,
    fair: string | undefined,
    kernelDefault: string,
    why: string,
  ): Sysctl => {
    const stock = hostSysctl(name) ?? kernelDefault;
    const { factor, sysctl: buffer } = TCP_BUFFERS[end];
    const chosen = name === buffer ? chosenBytes(settings, factor) : undefined;
    if (chosen !== undefined) return { end, name, value: tcpBufferValue(end, chosen), stock, why, factor };
    return { end, name, value: isFair(settings) ? (fair ?? stock) : stock, stock, why };
  };
  return [
    sysctl(
      "receiver",
      "net.ipv4.tcp_rmem",
      // The kernel doubles what a UDP socket asks for, but takes this figure as it is.
      `4096 ${2 * bytes} ${8 * bytes}`,
      "4096 131072 6291456",
      "TCP starts with the receive buffer that QUIC gets, and does not depend on autotuning",
    ),
    sysctl(
      "sender",
      "net.ipv4.tcp_wmem",
      `4096 16384 ${4 * bytes}`,
      "4096 16384 4194304",
      "TCP's send buffer may grow until the link and its queue are full",
    ),
    // The client too: its first TLS message fills a packet.
    ...(["sender", "receiver"] as const).map((end) =>
      sysctl(
        end,
        "net.ipv4.tcp_mtu_probing",
        linkOf(settings).pathMtu === undefined ? undefined : "1",
        "0",
        "TCP finds its way through a path that drops large packets silently, as QUIC does",
      ),
    ),
  ];
}

/** For every process of the receiver. */
export function receiverEnvironment(settings: Levels): Record<string, string> {
  const chosen = chosenBytes(settings, "udp-buffer");
  if (chosen !== undefined) {
    return {
      LD_PRELOAD: UDP_LIBRARY,
      QUICGAP_UDP_EXACT_BYTES: String(chosen),
      QUICGAP_UDP_GRANTS: UDP_GRANTS_PATH,
    };
  }
  if (!isFair(settings)) return {};
  return {
    LD_PRELOAD: UDP_LIBRARY,
    QUICGAP_UDP_BUFFER_BYTES: String(socketBufferBytes(settings)),
  };
}

/** What a UDP socket gets of `socketBufferBytes`: the kernel caps it, host-wide. */
function grantedUdpBufferBytes(settings: Levels, limit: string): number {
  return Math.min(socketBufferBytes(settings), Number(hostSysctl(limit) ?? Infinity));
}

/** The least that a client's UDP socket has, as the kernel counts it. */
export function udpReceiveBufferBytes(settings: Levels): number {
  const chosen = chosenBytes(settings, "udp-buffer");
  if (chosen !== undefined) return 2 * chosen;
  if (isFair(settings)) return 2 * grantedUdpBufferBytes(settings, UDP_BUFFER_LIMITS.receive);
  return Number(hostSysctl("net.core.rmem_default") ?? 212_992);
}

function tcpChanges(settings: Levels, onlyAt?: End): TuningChange[] {
  return tcpSettings(settings)
    .filter(({ end }) => end === (onlyAt ?? end))
    .filter(({ value, stock, factor }) => value !== stock && factor === undefined)
    .map(({ end, name, value, stock, why }) => ({
      where: `sysctl.conf of the ${end}`,
      line: `${name} = ${value}`,
      stock,
      why,
    }));
}

function kernelChanges(settings: Levels): TuningChange[] {
  const tcp = tcpChanges(settings);
  const udp = {
    where: `the ${settings.direction === "up" ? "server" : "client"}'s UDP sockets`,
    line: udpBufferLine(grantedUdpBufferBytes(settings, UDP_BUFFER_LIMITS.receive)),
    stock: "the client's own size, or net.core.rmem_default",
    why: "a burst of QUIC packets overflows a small buffer; quicgap sets it with a preloaded library",
  };
  return "udp-buffer" in settings ? tcp : [...tcp, udp];
}

function chosenBufferNotes(settings: Levels): string[] {
  const notes = tcpSettings(settings).flatMap(({ end, name, value, factor }) =>
    factor === undefined ? [] : `With ${factor} ${settings[factor]}, the ${end} has ${name} = ${value}.`,
  );
  const bytes = chosenBytes(settings, "udp-buffer");
  if (bytes === undefined) return notes;
  return [
    ...notes,
    `With udp-buffer ${settings["udp-buffer"]}, a preloaded library gives the client's UDP sockets an SO_RCVBUF of ${bytes}, whatever the client asks for.`,
  ];
}

/** The host-wide limits that keep fair tuning from giving UDP what it gives TCP. */
export function udpBufferCaps(settings: Levels): { limit: string; sentence: string }[] {
  const asked = socketBufferBytes(settings);
  return Object.entries(isFair(settings) ? UDP_BUFFER_LIMITS : {}).flatMap(([kind, limit]) => {
    if (kind === "receive" && "udp-buffer" in settings) return [];
    const granted = grantedUdpBufferBytes(settings, limit);
    const sentence = `UDP sockets get a ${kind} buffer of ${granted} bytes where TCP may have ${asked}. To lift that: sysctl -w ${limit}=${asked}`;
    return granted < asked ? [{ limit, sentence }] : [];
  });
}

/** For a workload with no QUIC of its own. */
export function discloseTcpTuning(settings: Levels): Disclosure {
  return { changes: tcpChanges(settings), notes: chosenBufferNotes(settings) };
}

export function discloseKernelTuning(settings: Levels, lacksReceiver = false): Disclosure {
  const notes = [tcpCcNote(settings), ...chosenBufferNotes(settings)];
  const unequal = [
    "Each client keeps its own flow-control windows, which differ between its two protocols.",
    "The sender's CPU leaves out what the kernel does for TCP while the server sleeps, such as handling ACKs. For QUIC the server does that itself.",
  ];
  if (!isFair(settings)) return { notes, unequal };
  const caps = udpBufferCaps(settings).filter(
    ({ limit }) => !lacksReceiver || limit === UDP_BUFFER_LIMITS.send,
  );
  unequal.push(...caps.map(({ sentence }) => sentence));
  return {
    changes: lacksReceiver ? tcpChanges(settings, "sender") : kernelChanges(settings),
    notes,
    unequal,
  };
}
