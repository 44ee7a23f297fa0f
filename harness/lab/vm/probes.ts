import { captureProbe } from "../../probes/capture.js";
import { cpuProbe } from "../../probes/cpu.js";
import { packetFile, packetProbe } from "../../probes/packets.js";
import { pingProbe } from "../../probes/ping.js";
import type { Probe } from "../../probes/probe.js";
import { tcpWindowProbe } from "../../probes/tcp-window.js";
import { UNTIMED } from "../../stats/untimed.js";
import type { TrialContext } from "../../trial/plugin.js";
import { trialHost } from "../../trial/trial-host.js";
import type { Host } from "../host.js";
import { ETHERNET_HEADER_BYTES } from "../link.js";
import { GuestHost } from "./guest-host.js";
import { TAP_DEVICE } from "./tap.js";

const OF_QEMU = { absent: "it would be QEMU's, not the server's" };
const NOT_THE_SERVERS = [
  "senderUserCpuS",
  "senderKernelCpuS",
  "senderContextSwitchCount",
  "senderPeakMemoryBytes",
];

function watchingFrom(probe: Probe, senderOf: (trial: TrialContext) => Host): Probe {
  return { ...probe, watch: (trial, client) => probe.watch({ ...trial, sender: senderOf(trial) }, client) };
}

/** Inside the guest, a probe's work would be charged to the sender. */
function besideTheGuest({ lab, sender, evidence, fail }: TrialContext): Host {
  if (!(lab.sender instanceof GuestHost)) return sender;
  return trialHost(lab.sender.beside, { evidence, fail, signal: new AbortController().signal });
}

/** The namespace only forwards an image's packets. Of its counters, those of the link's device alone are the image's too. */
function withoutForwarding({ sender }: TrialContext): Host {
  const readNetworkCounters = async (name: string): Promise<string> => {
    const lines = name === "dev" ? (await sender.readNetworkCounters(name)).split("\n") : [];
    return lines.filter((line) => !line.trimStart().startsWith(`${TAP_DEVICE}:`)).join("\n");
  };
  return { ...sender, readNetworkCounters };
}

const imagePackets: Probe = {
  ...watchingFrom(packetProbe, withoutForwarding),
  read(evidence, span) {
    const reading = packetProbe.read(evidence, span);
    const packets = reading?.signs?.packets;
    if (reading === undefined || packets === undefined) return reading;
    // The receiver's count of what it sent stands in for the image's of what it got.
    const { IpExtOutOctets = 0, DeviceSentPackets = 0 } = packetFile.read(evidence)?.receiver ?? {};
    const uplinkBytes = IpExtOutOctets + ETHERNET_HEADER_BYTES * DeviceSentPackets;
    return { ...reading, signs: { ...reading.signs, packets: { ...packets, uplinkBytes } } };
  },
};

const machineCpu: Probe = {
  ...cpuProbe,
  read(evidence, span) {
    const reading = cpuProbe.read(evidence, span);
    const hidden = Object.fromEntries(NOT_THE_SERVERS.map((name) => [name, OF_QEMU]));
    return reading && { ...reading, values: { ...reading.values, ...hidden } };
  },
};

/** Marks each trial, so that the mark stays with it when a run is resumed elsewhere or merged. */
export function emulationProbe(isEmulated: () => boolean): Probe {
  return {
    name: "emulation",
    metrics: [],
    async watch(trial) {
      if (isEmulated()) trial.warn(UNTIMED);
      return { async open() {}, async close() {} };
    },
    read: () => undefined,
  };
}

/** The probes as they have to be where the sender is a guest. */
export function guestProbes(probes: readonly Probe[], isImage: boolean): Probe[] {
  const changed = new Map<Probe, Probe[]>([
    [cpuProbe, [machineCpu]],
    [pingProbe, [watchingFrom(pingProbe, besideTheGuest)]],
    [captureProbe, [watchingFrom(captureProbe, besideTheGuest)]],
  ]);
  if (isImage) changed.set(packetProbe, [imagePackets]).set(tcpWindowProbe, []);
  return probes.flatMap((probe) => changed.get(probe) ?? probe);
}
