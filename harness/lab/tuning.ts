import { readFileSync } from "node:fs";
import type { Disclosure, TuningChange } from "../results/run.js";
import { type Factor, type Levels, settingOf } from "../study/factor.js";
import { choiceFactor } from "../study/factor-kinds.js";
import { NATIVE_PREFIX } from "../toolbox/layer.js";
import { linkOf } from "./link.js";

const MIB = 2 ** 20;
export const LEAST_SOCKET_BUFFER_BYTES = 4 * MIB;

export const UDP_BUFFER_LIMITS = { receive: "net.core.rmem_max", send: "net.core.wmem_max" } as const;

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
  return Math.max(LEAST_SOCKET_BUFFER_BYTES, Math.ceil((bdpBytes + queueBytes) / MIB) * MIB);
}

/** This machine's value, which a new network namespace starts with. Undefined where it is hidden. */
export function hostSysctl(name: string): string | undefined {
  try {
    return readFileSync(`/proc/sys/${name.replaceAll(".", "/")}`, "utf8")
      .trim()
      .replace(/\s+/g, " ");
  } catch {
    return undefined;
  }
}

interface Sysctl {
  readonly end: "sender" | "receiver";
  readonly name: string;
  readonly value: string;
  readonly stock: string;
  readonly why: string;
}

/** The TCP buffers of both ends. A stock cell sets them too, to undo the trial before it. */
export function tcpBuffers(settings: Levels): Sysctl[] {
  const bytes = socketBufferBytes(settings);
  const sysctl = (
    end: Sysctl["end"],
    name: string,
    fair: string,
    kernelDefault: string,
    why: string,
  ): Sysctl => {
    const stock = hostSysctl(name) ?? kernelDefault;
    return { end, name, value: isFair(settings) ? fair : stock, stock, why };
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
  ];
}

/** For every process of the receiver. */
export function receiverEnvironment(settings: Levels): Record<string, string> {
  if (!isFair(settings)) return {};
  return {
    LD_PRELOAD: `${NATIVE_PREFIX}/lib/libquicgap_udp_buffer.so`,
    QUICGAP_UDP_BUFFER_BYTES: String(socketBufferBytes(settings)),
  };
}

/** What a UDP socket gets of `socketBufferBytes`: the kernel caps it, host-wide. */
function grantedUdpBufferBytes(settings: Levels, limit: string): number {
  return Math.min(socketBufferBytes(settings), Number(hostSysctl(limit) ?? Infinity));
}

function kernelChanges(settings: Levels): TuningChange[] {
  return [
    ...tcpBuffers(settings).map(({ end, name, value, stock, why }) => ({
      where: `sysctl.conf of the ${end}`,
      line: `${name} = ${value}`,
      stock,
      why,
    })),
    {
      where: "the client's UDP sockets",
      line: `setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &(int){${grantedUdpBufferBytes(settings, "net.core.rmem_max")}}, sizeof(int));`,
      stock: "the client's own size, or net.core.rmem_default",
      why: "a burst of QUIC packets overflows a small buffer; quicgap sets it with a preloaded library",
    },
  ];
}

export function discloseKernelTuning(settings: Levels): Disclosure {
  const notes = ["TCP uses CUBIC, as QUIC does, and remembers nothing from one trial to the next."];
  const unequal = ["Each client keeps its own flow-control windows, which differ between its two protocols."];
  if (!isFair(settings)) return { notes, unequal };
  const asked = socketBufferBytes(settings);
  for (const [kind, limit] of Object.entries(UDP_BUFFER_LIMITS)) {
    const granted = grantedUdpBufferBytes(settings, limit);
    if (granted === asked) continue;
    unequal.push(
      `UDP sockets got a ${kind} buffer of ${granted} bytes where TCP could have ${asked}. To lift that: sysctl -w ${limit}=${asked}`,
    );
  }
  return { changes: kernelChanges(settings), notes, unequal };
}
