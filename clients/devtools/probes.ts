import { cpuProbe, senderCpuProbe } from "../../harness/probes/cpu.js";
import { linkProbe } from "../../harness/probes/link.js";
import { pingProbe } from "../../harness/probes/ping.js";
import type { Probe } from "../../harness/probes/probe.js";
import { readBackProbe } from "../../harness/probes/read-back.js";
import { tcpWindowProbe } from "../../harness/probes/tcp-window.js";
import type { Metric } from "../../harness/study/metric.js";

const NO_HOST = "the receiver is a browser elsewhere, on whose machine quicgap measures nothing";
const NO_ADDRESS = "the browser's address is not known without --receiver-address";

/** Watches nothing, and says why these metrics have no value. */
function absence(name: string, metrics: readonly Metric[], reason: string): Probe {
  return {
    name,
    metrics: metrics.map((metric) => ({ ...metric, prominent: false, prominentWith: undefined })),
    watch: async () => ({ async open() {}, async close() {} }),
    read: () => ({ values: Object.fromEntries(metrics.map((metric) => [metric.name, { absent: reason }])) }),
  };
}

function without(probe: Probe, kept: readonly Metric[] = []): Probe {
  const lost = probe.metrics.filter(({ name }) => !kept.some((metric) => metric.name === name));
  return { ...absence(probe.name, lost, NO_HOST), onlyWith: probe.onlyWith };
}

/** Those that need only the sender go on. The others' metrics stay, absent, so that a study may still name them. */
export function probesWithoutReceiver(probes: readonly Probe[], knowsAddress: boolean): Probe[] {
  return probes.flatMap((probe) => {
    if (probe.purpose !== undefined) return [];
    if (probe.name === cpuProbe.name) return [without(probe, senderCpuProbe.metrics), senderCpuProbe];
    if (probe.name === pingProbe.name)
      return knowsAddress ? probe : absence(probe.name, probe.metrics, NO_ADDRESS);
    if (probe.name === readBackProbe.name) return probe;
    if (probe.name === tcpWindowProbe.name) return knowsAddress ? probe : [];
    if (probe.name !== linkProbe.name) return without(probe);
    // The share of the link that was used takes the receiver's count of packets.
    const kept = probe.metrics.filter(({ name }) => name !== "linkUsePercent");
    return [without(probe, kept), { ...probe, metrics: kept }];
  });
}
