import { basename } from "node:path";
import type { CpuRecording } from "../lab/host.js";
import { evidenceFile } from "../results/evidence.js";
import type { Series } from "../study/metric.js";
import { ratesOf } from "../trial/rates.js";
import { type Absent, type Reading, sum } from "../trial/reading.js";
import type { Span } from "../trial/workload.js";
import { TUNNEL_BINARY } from "../tunnel/program.js";
import { compacted } from "./cpu-compaction.js";
import { cpuMetrics } from "./cpu-metrics.js";
import { between, type CpuUsage, cumulativeNs, usageOf, usedNs } from "./cpu-usage.js";
import type { Probe } from "./probe.js";

/** A server that reads more than this share of the body from disk may have waited for it. */
const DISK_SHARE = 0.05;
const DISK_NOISE_BYTES = 4e6;

export interface CpuEvidence {
  readonly receiver: CpuRecording;
  readonly sender: CpuRecording;
  /** The client's processes that do its network work and little else. */
  readonly networkPids: readonly number[];
  /** For a client that has threads for it instead. */
  readonly networkThreadNs?: number;
}

type ReceiverEvidence = Omit<CpuEvidence, "sender">;

const receiverFile = evidenceFile<ReceiverEvidence>("cpu.json");
const senderFile = evidenceFile<Pick<CpuEvidence, "sender">>("cpu.json");
export const cpuFile = evidenceFile<CpuEvidence>("cpu.json");

function among(pids: readonly number[]): (pid: string) => boolean {
  return (pid) => pids.includes(Number(pid));
}

function percent(ns: number, overMs: number): number {
  return ns / (overMs * 1e4);
}

function valuesOf(end: string, usage: CpuUsage, span: Span): Reading["values"] {
  const seconds = (ns: number | Absent): number | Absent => (typeof ns === "number" ? ns / 1e9 : ns);
  return {
    [`${end}CpuS`]: seconds(usage.totalNs),
    [`${end}CpuPercent`]: percent(usage.totalNs, span.durationMs),
    [`${end}CpuNsPerByte`]: usage.totalNs / span.bodyBytes,
    [`${end}UserCpuS`]: seconds(usage.userNs),
    [`${end}KernelCpuS`]: seconds(usage.kernelNs),
    [`${end}ContextSwitchCount`]: usage.switchCount,
  };
}

/**
 * Samples start before a browser has connected and end a moment after the last byte, so the receiver's are
 * cut to the transfer. The sender has a clock of its own, but is idle outside the transfer.
 */
function duringTransfer<T extends ReceiverEvidence>(saved: T, { startMs, durationMs }: Span): T {
  return { ...saved, receiver: between(saved.receiver, startMs, startMs + durationMs) };
}

function overlaps({ samples }: CpuRecording, { startMs, durationMs }: Span): boolean {
  return (
    samples.some(({ timeMs }) => timeMs > startMs) &&
    samples.some(({ timeMs }) => timeMs < startMs + durationMs)
  );
}

function threadNs({ before, after }: CpuRecording, pattern: RegExp): number {
  const [earlier = 0, later = 0] = [before, after].map((processes) =>
    sum(processes.flatMap(({ threads = [] }) => threads.map(([name, ns]) => (pattern.test(name) ? ns : 0)))),
  );
  return later - earlier;
}

export function tunnelPidsOf({ after }: CpuRecording): number[] {
  return after.filter(({ name }) => name === basename(TUNNEL_BINARY)).map(({ pid }) => pid);
}

/** `belowNs` is the work below the client: the kernel's receive thread's, and a tunnel's. */
function splitValues(totalNs: number, clientNs: number, belowNs: number): Reading["values"] {
  const whole = { absent: "the client has no part that does only its network work" };
  const networkNs = Math.min(totalNs, clientNs + belowNs);
  return {
    receiverNetworkCpuS: clientNs > 0 ? networkNs / 1e9 : whole,
    receiverOtherCpuS: clientNs > 0 ? (totalNs - networkNs) / 1e9 : whole,
  };
}

function receiverValues(saved: ReceiverEvidence, span: Span): Reading["values"] {
  const { receiver, networkPids } = duringTransfer(saved, span);
  const kernelPids = receiver.after.filter(({ kind }) => kind === "kernel").map(({ pid }) => pid);
  const usage = usageOf(saved.receiver, receiver);
  const [processNs, kernelNs] = [usedNs(receiver, among(networkPids)), usedNs(receiver, among(kernelPids))];
  const values = {
    ...valuesOf("receiver", usage, span),
    ...splitValues(
      usage.totalNs,
      saved.networkThreadNs ?? processNs,
      kernelNs + usedNs(receiver, among(tunnelPidsOf(receiver))),
    ),
    receiverNapiCpuS:
      kernelPids.length > 0
        ? kernelNs / 1e9
        : { absent: "the kernel's receive work had no thread of its own" },
    networkProcessCpuPercent:
      networkPids.length > 0
        ? percent(processNs, span.durationMs)
        : { absent: "the client has no process that does only its network work" },
  };
  if (overlaps(saved.receiver, span)) return values;
  const missed = { absent: "the client's clock puts the transfer outside the CPU samples" };
  return Object.fromEntries(Object.keys(values).map((name) => [name, missed]));
}

function signsOf(
  saved: CpuEvidence,
  receiver: Reading["values"],
  sender: CpuUsage,
  span: Span,
): Reading["signs"] {
  const { receiverCpuS, networkProcessCpuPercent: networkPercent } = receiver;
  if (typeof receiverCpuS !== "number") return {};
  const networkMs =
    typeof networkPercent === "number"
      ? (networkPercent * span.durationMs) / 100 / saved.networkPids.length
      : (saved.networkThreadNs ?? 0) / 1e6;
  return { cpu: { receiverMs: 1000 * receiverCpuS, senderMs: sender.totalNs / 1e6, networkMs } };
}

function readSender(usage: CpuUsage, span: Span): Reading {
  const fromDisk = usage.diskReadBytes > Math.max(DISK_NOISE_BYTES, DISK_SHARE * span.bodyBytes);
  return {
    values: { ...valuesOf("sender", usage, span), senderPeakMemoryBytes: usage.peakMemoryBytes },
    warnings: fromDisk
      ? [
          "The server read its content from disk, which may have set the pace. Free some memory or use a smaller size.",
        ]
      : [],
  };
}

function readCpu(saved: CpuEvidence, span: Span): Reading {
  const senderUsage = usageOf(saved.sender);
  const receiver = receiverValues(saved, span);
  const { values, warnings } = readSender(senderUsage, span);
  return { signs: signsOf(saved, receiver, senderUsage, span), values: { ...receiver, ...values }, warnings };
}

function loadOverTime(line: string, recording: CpuRecording, pids?: readonly number[]): Series {
  const totals = cumulativeNs(recording, pids && among(pids));
  const openMs = recording.samples[0]?.timeMs ?? 0;
  const timed = recording.samples.map(({ timeMs }, index) => [timeMs - openMs, totals[index] ?? 0] as const);
  return { title: "CPU", unit: "% of one core", line, points: ratesOf(timed.slice(1), percent) };
}

export const cpuProbe: Probe = {
  name: "CPU",
  shareable: ["cpu.json"],
  metrics: cpuMetrics,
  async watch(trial, client) {
    const receiverRecorder = trial.receiver.recordCpu("receiver", trial.sampleIntervalMs);
    const senderRecorder = trial.sender.recordCpu("sender", trial.sampleIntervalMs);
    return {
      async open() {
        await Promise.all([receiverRecorder.open(), senderRecorder.open()]);
      },
      async close() {
        const [receiver, sender] = await Promise.all([receiverRecorder.close(), senderRecorder.close()]);
        const saved = { receiver: compacted(receiver), sender: compacted(sender) };
        // The saved command lines are cut short.
        const network = saved.receiver.after.filter((_, index) =>
          client.networkProcess?.test(receiver.after[index]?.command ?? ""),
        );
        cpuFile.save(trial.evidence, {
          ...saved,
          networkPids: network.map(({ pid }) => pid),
          networkThreadNs: client.networkThread && threadNs(receiver, client.networkThread),
        });
      },
    };
  },
  read(evidence, span) {
    const saved = cpuFile.read(evidence);
    return saved && readCpu(saved, span);
  },
  series(evidence, span) {
    const saved = cpuFile.read(evidence);
    if (saved === undefined) return [];
    const { receiver, sender, networkPids } = duringTransfer(saved, span);
    return [
      // Its receive thread works for rivals too.
      ...(span.rivals ? [] : [loadOverTime("receiver", receiver)]),
      ...(networkPids.length > 0 ? [loadOverTime("network process", receiver, networkPids)] : []),
      loadOverTime("sender", sender),
    ];
  },
};

/** For a server outside the lab. */
export const receiverCpuProbe: Probe = {
  name: "CPU",
  shareable: ["cpu.json"],
  metrics: cpuMetrics
    .filter(({ name }) => /^receiver(?!Napi|Network|Other)/.test(name))
    .map((metric) =>
      metric.name === "receiverCpuS" ? { ...metric, help: "CPU time of the client's process" } : metric,
    ),
  async watch({ receiver, sampleIntervalMs, evidence }) {
    const recorder = receiver.recordCpu("receiver", sampleIntervalMs);
    return {
      open: () => recorder.open(),
      close: async () =>
        receiverFile.save(evidence, { receiver: compacted(await recorder.close()), networkPids: [] }),
    };
  },
  read(evidence, span) {
    const saved = receiverFile.read(evidence);
    const isOwn = ([name]: [string, unknown]): boolean =>
      receiverCpuProbe.metrics.some((metric) => metric.name === name);
    return saved && { values: Object.fromEntries(Object.entries(receiverValues(saved, span)).filter(isOwn)) };
  },
  series(evidence, span) {
    const saved = receiverFile.read(evidence);
    return saved ? [loadOverTime("receiver", duringTransfer(saved, span).receiver)] : [];
  },
};

/** For a receiver that has no host. */
export const senderCpuProbe: Probe = {
  name: "CPU",
  shareable: ["cpu.json"],
  metrics: cpuMetrics.filter(({ name }) => name.startsWith("sender")),
  async watch({ sender, sampleIntervalMs, evidence }) {
    const recorder = sender.recordCpu("sender", sampleIntervalMs);
    return {
      open: () => recorder.open(),
      close: async () => senderFile.save(evidence, { sender: compacted(await recorder.close()) }),
    };
  },
  read(evidence, span) {
    const saved = senderFile.read(evidence);
    return saved && readSender(usageOf(saved.sender), span);
  },
  series(evidence) {
    const saved = senderFile.read(evidence);
    return saved ? [loadOverTime("sender", saved.sender)] : [];
  },
};
