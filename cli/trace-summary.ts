import { figure } from "../harness/report/figures.js";
import { printable } from "../harness/report/plain-text.js";
import type { BuiltInLink } from "../harness/traces/built-in.js";
import { describeTrace, type Outages, type TraceInfo } from "../harness/traces/describe.js";
import { columns } from "./output.js";
import type { SourcedTrace } from "./trace-source.js";

export interface TraceSummary extends TraceInfo {
  readonly name: string;
  readonly synthetic: boolean;
  /** A built-in link states these two. */
  readonly rttMs?: number;
  readonly queue?: string;
}

export function summaryOf(
  { name, trace, synthetic }: Omit<SourcedTrace, "bytes">,
  builtIn?: BuiltInLink,
): TraceSummary {
  return {
    name,
    ...describeTrace(trace),
    synthetic,
    ...(builtIn && { rttMs: builtIn.rttMs, queue: builtIn.queue }),
  };
}

export function titleOf({ name, synthetic }: TraceSummary): string {
  return `${printable(name)}${synthetic ? " (synthetic)" : ""}`;
}

export function readingOf({ format, reading }: TraceSummary): string {
  return `${format}: ${reading}`;
}

function outagesText({ count, totalS, longestS }: Outages): string {
  return count === 0 ? "none" : `${count}, ${figure(totalS)} s in all, the longest ${figure(longestS)} s`;
}

function linkRows({ rttMs, queue }: Pick<TraceSummary, "rttMs" | "queue">): string[][] {
  return rttMs === undefined ? [] : [["link", `RTT ${rttMs} ms, queue ${queue}`]];
}

export function summaryText(summary: TraceSummary): string {
  const { minMbps, peakMbps, meanRttMs, meanUplinkMbps } = summary;
  const percentiles = [summary.p10Mbps, summary.p50Mbps, summary.p90Mbps].map(figure);
  return `${titleOf(summary)}\n${columns([
    ["read as", readingOf(summary)],
    ["duration", `${figure(summary.durationS)} s`],
    ["mean", `${figure(summary.meanMbps)} Mbit/s`],
    ["percentiles", `${percentiles.join(", ")} Mbit/s (10th, 50th, 90th)`],
    ["range", `${figure(minMbps)} to ${figure(peakMbps)} Mbit/s`],
    ["outages", outagesText(summary.outages)],
    ...(meanRttMs === undefined ? [] : [["mean RTT", `${figure(meanRttMs)} ms`]]),
    ...(meanUplinkMbps === undefined ? [] : [["mean uplink", `${figure(meanUplinkMbps)} Mbit/s`]]),
    ...linkRows(summary),
  ])}`;
}

/** A row for each trace, then each distinct reading once. */
export function groupText(summaries: readonly TraceSummary[]): string {
  const readings = [...new Set(summaries.map(readingOf))];
  const mark = (reading: string): string =>
    readings.length > 1 ? `[${readings.indexOf(reading) + 1}] ` : "";
  const rows = summaries.map((summary) => [
    titleOf(summary),
    mark(readingOf(summary)) + summary.format,
    ...[summary.durationS, summary.meanMbps, summary.p10Mbps, summary.p50Mbps, summary.p90Mbps].map(figure),
    figure(summary.peakMbps),
    String(summary.outages.count),
    figure(summary.outages.totalS),
  ]);
  const header = [
    "trace",
    "format",
    "seconds",
    "mean Mbit/s",
    "10th",
    "50th",
    "90th",
    "peak",
    "outages",
    "outage s",
  ];
  const notes = [
    ...readings.map((reading) => ["read as", mark(reading) + reading]),
    ...linkRows(summaries[0] ?? {}),
  ];
  return `${columns([header, ...rows])}\n\n${columns(notes)}`;
}
