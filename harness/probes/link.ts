import { downlinkBucket } from "../lab/bucket.js";
import { linkWarnings } from "../lab/disclose-link.js";
import type { EmulatorReport } from "../lab/lab.js";
import { firstOf } from "../lab/schedule.js";
import { UDP_BUFFER_LIMITS, udpBufferCaps, udpReceiveBufferBytes } from "../lab/tuning.js";
import { type Evidence, evidenceFile } from "../results/evidence.js";
import type { Levels } from "../study/factor.js";
import type { Metric, Series } from "../study/metric.js";
import { type Absent, megabitsPerSecond, type Reading, sum } from "../trial/reading.js";
import type { Span } from "../trial/workload.js";
import { isTunnelled, tuningOf } from "../tunnel/factors.js";
import { burstDoubts, emulatorDoubts, excessDoubts } from "./link-doubts.js";
import { type PacketEvidence, packetFile, wireBytesOf } from "./packets.js";
import type { Probe } from "./probe.js";

type Offered = readonly (readonly [durationMs: number, mbps: number])[];

export interface LinkEvidence {
  /** From the link's start until the last byte. */
  readonly offered: Offered;
  /** Then `offered` is a rate that nothing reaches. */
  readonly isUnshaped?: boolean;
  readonly traceOffsetMs?: number;
  readonly rttMs: number;
  /** The largest of the trial. */
  readonly burstBytes: number;
  /** The least that a client's socket has, or else a tunnel's, as the kernel counts it. */
  readonly udpBufferBytes: number;
  /** Set if the host capped that below what fair tuning asks for. */
  readonly udpBufferCap?: string;
  readonly emulator?: EmulatorReport;
  readonly warnings: readonly string[];
}

export const linkFile = evidenceFile<LinkEvidence>("link.json");

const HARMLESS_SLIP = 0.01;
const SLIPPED =
  "The trace began a round trip of SSH before the transfer, which is over 1% of it. Use a longer transfer, or run quicgap nearer to the hosts.";
const NO_RATE: Absent = { absent: "the link is not shaped" };

const metrics: Metric[] = [
  {
    name: "linkMbps",
    title: "rate offered",
    unit: "Mbit/s",
    help: "the link's mean rate during the transfer",
  },
  { name: "linkUsePercent", title: "use of the link", unit: "%", help: "wireMbps as a share of linkMbps" },
  {
    name: "traceOffsetS",
    title: "offset in the trace",
    unit: "s",
    help: "where in its trace the trial started",
    canBeZero: true,
  },
  {
    name: "emulatorLateMs",
    title: "emulator's lateness",
    unit: "ms",
    help: "the 99th percentile of how late the emulator released a packet or changed the rate",
  },
  {
    name: "emulatorDrops",
    title: "emulator's drops",
    unit: "",
    help: "packets that the emulator could not keep up with",
    canBeZero: true,
  },
  {
    name: "emulatorCpuPercent",
    title: "emulator CPU",
    unit: "% of one core",
    help: "the emulator's own time, with the link's work that it sets off",
  },
  {
    name: "lostPackets",
    title: "packets lost on purpose",
    unit: "",
    help: "those that --loss took",
    canBeZero: true,
  },
];

/** The last `lengthMs`: the link starts a moment before the client connects, and is read at the last byte. */
function lastOf(offered: Offered, lengthMs: number): Offered {
  let skipMs = sum(offered.map(([durationMs]) => durationMs)) - lengthMs;
  return offered.flatMap(([durationMs, mbps]) => {
    const keptMs = durationMs - Math.max(0, skipMs);
    skipMs -= durationMs;
    return keptMs > 0 ? [[keptMs, mbps] as const] : [];
  });
}

export function readLink(saved: LinkEvidence, counted: PacketEvidence | undefined, span: Span): Reading {
  const packets = counted?.isLate ? undefined : counted;
  const offered = lastOf(saved.offered, span.durationMs);
  const linkMbps =
    sum(offered.map(([durationMs, mbps]) => durationMs * mbps)) /
    sum(offered.map(([durationMs]) => durationMs));
  const usePercent = packets && (100 * megabitsPerSecond(wireBytesOf(packets), span.durationMs)) / linkMbps;
  const { emulator, isUnshaped } = saved;
  const udpDrops = packets?.receiver.UdpRcvbufErrors ?? 0;
  const owner = packets?.receiver.TunnelPackets ? "tunnel" : "client";
  const ofEmulator = (value: (report: EmulatorReport) => number | Absent): number | Absent =>
    emulator ? value(emulator) : { absent: "the link needed no emulator" };
  return {
    values: {
      linkMbps,
      ...(usePercent === undefined ? {} : { linkUsePercent: usePercent }),
      ...(counted?.isLate && { linkUsePercent: { absent: "wireMbps is absent" } }),
      ...(isUnshaped && { linkMbps: NO_RATE, linkUsePercent: NO_RATE }),
      traceOffsetS:
        saved.traceOffsetMs === undefined ? { absent: "the link is no trace" } : saved.traceOffsetMs / 1000,
      emulatorLateMs: ofEmulator(({ lateP99Us }) =>
        lateP99Us === null ? { absent: "the emulator had nothing to time" } : lateP99Us / 1000,
      ),
      emulatorDrops: ofEmulator(({ missedPackets }) => missedPackets),
      emulatorCpuPercent: ofEmulator(({ cpuUs, elapsedUs }) => (100 * cpuUs) / elapsedUs),
      lostPackets: ofEmulator(({ lostPackets }) => lostPackets),
    },
    signs: { link: { mbps: linkMbps, emulator, ...(isUnshaped && { isUnshaped }) } },
    warnings: [
      ...saved.warnings,
      ...(packets ? excessDoubts(wireBytesOf(packets), usePercent ?? 0) : []),
      ...(emulator ? emulatorDoubts(emulator, saved.rttMs, usePercent ?? 0) : []),
      ...(udpDrops > 0 && saved.udpBufferCap
        ? [`The client's UDP buffer overflowed. ${saved.udpBufferCap}`]
        : []),
      ...(isUnshaped ? [] : burstDoubts(udpDrops, saved.burstBytes, saved.udpBufferBytes, owner)),
    ],
  };
}

/** The link's rate, as the ground of the chart with this title. */
export function offeredOverTime(evidence: Evidence, durationMs: number, title: string): Series[] {
  const saved = linkFile.read(evidence);
  if (saved === undefined || saved.isUnshaped) return [];
  let timeMs = 0;
  const points = lastOf(saved.offered, durationMs).map(([stretchMs, mbps]) => {
    timeMs += stretchMs;
    return [timeMs / 1000, mbps] as const;
  });
  return [{ title, unit: "Mbit/s", line: "link", points }];
}

/** The one that the link's packets come to. */
function socketOf(settings: Levels): Pick<LinkEvidence, "udpBufferBytes" | "udpBufferCap"> {
  if (isTunnelled(settings)) return { udpBufferBytes: tuningOf(settings).udpBufferBytes };
  return {
    udpBufferBytes: udpReceiveBufferBytes(settings),
    udpBufferCap: udpBufferCaps(settings).find(({ limit }) => limit === UDP_BUFFER_LIMITS.receive)?.sentence,
  };
}

export const linkProbe: Probe = {
  name: "link",
  shareable: ["link.json"],
  metrics,
  watch: async ({ lab, link: live, settings, evidence }) => ({
    async open() {},
    async close() {
      const { link, stretches, offsetMs } = live.plan;
      const met = firstOf(stretches, live.elapsedMs());
      const peakBps = met.reduce((most, { rateBps }) => Math.max(most, rateBps), 0);
      const slipMs = 2 * (lab.realNetwork?.clockOf("sender").errorMs ?? 0);
      linkFile.save(evidence, {
        offered: met.map(({ durationMs, rateBps }) => [durationMs, rateBps / 1e6]),
        isUnshaped: link.isUnshaped,
        traceOffsetMs: offsetMs,
        rttMs: link.longestRttMs,
        burstBytes: downlinkBucket(link, peakBps).burstBytes,
        ...socketOf(settings),
        emulator: await live.report(),
        warnings: [
          ...linkWarnings(link),
          ...(link.trace && slipMs > HARMLESS_SLIP * live.elapsedMs() ? [SLIPPED] : []),
        ],
      });
    },
  }),
  read(evidence, span) {
    const saved = linkFile.read(evidence);
    return saved && readLink(saved, packetFile.read(evidence), span);
  },
  series: (evidence, span) =>
    linkFile.read(evidence)?.traceOffsetMs === undefined
      ? []
      : offeredOverTime(evidence, span.durationMs, "goodput"),
};
