import type { Period, Trace } from "./trace.js";

/** A shorter silence is a gap between a radio's scheduling grants, which finely binned traces are full of. */
export const SHORTEST_OUTAGE_S = 0.1;

export interface Outages {
  readonly count: number;
  readonly totalS: number;
  readonly longestS: number;
}

/** Every mean and percentile is weighted by time. */
export interface TraceInfo {
  readonly format: string;
  readonly reading: string;
  readonly durationS: number;
  readonly meanMbps: number;
  readonly minMbps: number;
  readonly p10Mbps: number;
  readonly p50Mbps: number;
  readonly p90Mbps: number;
  readonly peakMbps: number;
  readonly outages: Outages;
  readonly meanRttMs?: number;
  readonly meanUplinkMbps?: number;
}

/** Drops the noise of floating point, so that ten periods of 0.1 s last 1 s. */
export function toMicrosecond(seconds: number): number {
  return Math.round(seconds * 1e6) / 1e6;
}

export function durationS(trace: Trace): number {
  return toMicrosecond(trace.periods.reduce((sum, period) => sum + period.durationS, 0));
}

function meanOf(trace: Trace, figureOf: (period: Period) => number | undefined): number {
  const total = trace.periods.reduce((sum, period) => sum + (figureOf(period) ?? 0) * period.durationS, 0);
  return total / durationS(trace);
}

export function meanMbps(trace: Trace): number {
  return meanOf(trace, (period) => period.rateMbps);
}

function percentilesOf(trace: Trace): (fraction: number) => number {
  const secondsAt = new Map<number, number>();
  for (const period of trace.periods) {
    secondsAt.set(period.rateMbps, (secondsAt.get(period.rateMbps) ?? 0) + period.durationS);
  }
  const rates = Float64Array.from(secondsAt.keys()).sort();
  const totalS = durationS(trace);
  return (fraction) => {
    const wantedS = toMicrosecond(fraction * totalS);
    let coveredS = 0;
    const found = rates.find((rate) => {
      coveredS += secondsAt.get(rate) ?? 0;
      return toMicrosecond(coveredS) >= wantedS;
    });
    return found ?? rates.at(-1) ?? 0;
  };
}

/** The lowest rate that the trace does not exceed for `fraction` (0 to 1) of its time. */
export function percentileMbps(trace: Trace, fraction: number): number {
  return percentilesOf(trace)(fraction);
}

function outagesOf({ periods }: Trace): Outages {
  let [count, totalS, longestS, silentS] = [0, 0, 0, 0];
  periods.forEach((period, index) => {
    if (period.rateMbps > 0) return;
    silentS += period.durationS;
    if (periods[index + 1]?.rateMbps === 0) return;
    if (toMicrosecond(silentS) >= SHORTEST_OUTAGE_S) {
      count += 1;
      totalS += silentS;
      longestS = Math.max(longestS, silentS);
    }
    silentS = 0;
  });
  return { count, totalS: toMicrosecond(totalS), longestS: toMicrosecond(longestS) };
}

export function describeTrace(trace: Trace): TraceInfo {
  const percentile = percentilesOf(trace);
  const [first] = trace.periods;
  return {
    format: trace.format,
    reading: trace.reading,
    durationS: durationS(trace),
    meanMbps: meanMbps(trace),
    minMbps: percentile(0),
    p10Mbps: percentile(0.1),
    p50Mbps: percentile(0.5),
    p90Mbps: percentile(0.9),
    peakMbps: percentile(1),
    outages: outagesOf(trace),
    ...(first?.rttMs !== undefined && { meanRttMs: meanOf(trace, (period) => period.rttMs) }),
    ...(first?.uplinkMbps !== undefined && { meanUplinkMbps: meanOf(trace, (period) => period.uplinkMbps) }),
  };
}
