import type { Metric, Series } from "../study/metric.js";
import { megabitsPerSecond, type Reading, sum } from "../trial/reading.js";

/** What one flow delivered over time. */
export interface FlowProgress {
  readonly isRival: boolean;
  /** Running totals at the receiver, in the order of their times since 1970. After the last nothing came. */
  readonly arrivals: readonly (readonly [timeMs: number, bytes: number])[];
}

/** The time in which the flows competed. */
export interface Window {
  readonly startMs: number;
  readonly durationMs: number;
}

const MOST_STEPS = 25;

export const fairnessMetrics: Metric[] = [
  {
    name: "sharePercent",
    title: "share",
    unit: "%",
    help: "the measured flows' part of the goodput of all flows, rivals included",
    canBeZero: true,
    prominent: true,
    chartAgainst: ["parallel", "rivals"],
  },
  {
    name: "fairSharePercent",
    title: "fair share",
    unit: "%",
    help: "what sharePercent would be if all flows were equal",
    canBeZero: true,
    prominent: true,
  },
  {
    name: "jainIndex",
    title: "Jain's index",
    unit: "",
    help: "of the goodput of all n flows: 1 if they are equal, 1/n if one has it all",
    better: "higher",
    prominent: true,
    chartAgainst: ["parallel", "rivals"],
  },
  {
    name: "rivalMbps",
    title: "rivals' goodput",
    unit: "Mbit/s",
    help: "the goodput of all rivals together",
    canBeZero: true,
    prominent: true,
  },
];

/** Between two samples bytes come evenly. A flow first seen with bytes in the window had none at its start. */
function bytesBy({ arrivals }: FlowProgress, timeMs: number, { startMs }: Window): number {
  const next = arrivals.findIndex(([sampledMs]) => sampledMs > timeMs);
  const later = arrivals[next];
  if (later === undefined) return arrivals.at(-1)?.[1] ?? 0;
  const [lastSampleMs, earlierBytes] = arrivals[next - 1] ?? [startMs, 0];
  const earlierMs = earlierBytes === 0 ? Math.max(lastSampleMs, startMs) : lastSampleMs;
  return earlierBytes + ((later[1] - earlierBytes) * (timeMs - earlierMs)) / (later[0] - earlierMs);
}

/** What each flow delivered in a part of the window, whose ends count from the window's start. */
function bytesBetween(
  flows: readonly FlowProgress[],
  window: Window,
  fromMs: number,
  toMs: number,
): number[] {
  const { startMs } = window;
  return flows.map((flow) => bytesBy(flow, startMs + toMs, window) - bytesBy(flow, startMs + fromMs, window));
}

function measuredPercent(flows: readonly FlowProgress[], amounts: readonly number[]): number {
  return 100 * (sum(amounts.filter((_, index) => !flows[index]?.isRival)) / sum(amounts));
}

function fairPercent(flows: readonly FlowProgress[]): number {
  return (100 * flows.filter(({ isRival }) => !isRival).length) / flows.length;
}

function jainIndexOf(amounts: readonly number[]): number {
  return sum(amounts) ** 2 / (amounts.length * sum(amounts.map((amount) => amount ** 2)));
}

export function readFairness(flows: readonly FlowProgress[], window: Window): Reading["values"] {
  const bytes = bytesBetween(flows, window, 0, window.durationMs);
  const rivalBytes = bytes.filter((_, index) => flows[index]?.isRival);
  const noRivals = rivalBytes.length === 0 ? { absent: "there were no rivals" } : undefined;
  const alone = flows.length < 2 ? { absent: "one flow alone shares with nobody" } : undefined;
  const idle = sum(bytes) === 0 ? { absent: "no flow delivered anything" } : undefined;
  return {
    sharePercent: noRivals ?? idle ?? measuredPercent(flows, bytes),
    fairSharePercent: noRivals ?? fairPercent(flows),
    jainIndex: alone ?? idle ?? jainIndexOf(bytes),
    rivalMbps: noRivals ?? megabitsPerSecond(sum(rivalBytes), window.durationMs),
  };
}

/** Equal steps, each of two samples at least. One in which nothing came joins the next. */
function stepsOf(flows: readonly FlowProgress[], window: Window): { endS: number; bytes: number[] }[] {
  const mostSamples = Math.max(...flows.map(({ arrivals }) => arrivals.length));
  const count = Math.max(1, Math.min(MOST_STEPS, Math.floor(mostSamples / 2)));
  const endOf = (step: number): number => (window.durationMs * step) / count;
  return Array.from({ length: count }, (_, step) => ({
    endS: endOf(step + 1) / 1000,
    bytes: bytesBetween(flows, window, endOf(step), endOf(step + 1)),
  })).filter(({ bytes }) => sum(bytes) > 0);
}

/** A chart with a line for each flow. Where there are rivals, one of the measured side's share comes first. */
export function sharesOverTime(flows: readonly FlowProgress[], window: Window): Series[] {
  if (flows.length < 2) return [];
  const steps = stepsOf(flows, window);
  const series = (title: string, line: string, percentOf: (bytes: number[]) => number): Series => ({
    title,
    unit: "%",
    line,
    points: steps.map(({ endS, bytes }) => [endS, percentOf(bytes)]),
  });
  const ofEach = flows
    .map(({ isRival }, index) => ({
      index,
      kind: isRival ? "rival" : "flow",
      number: flows.slice(0, index + 1).filter((flow) => flow.isRival === isRival).length,
    }))
    // A chart draws only its first few lines, and those should be of both sides.
    .sort((a, b) => a.number - b.number)
    .map(({ index, kind, number }) =>
      series("share of each flow", `${kind} ${number}`, (bytes) => 100 * ((bytes[index] ?? 0) / sum(bytes))),
    );
  if (!flows.some(({ isRival }) => isRival)) return ofEach;
  return [
    series("share against the rivals", "measured flows", (bytes) => measuredPercent(flows, bytes)),
    series("share against the rivals", "fair share", () => fairPercent(flows)),
    ...ofEach,
  ];
}
