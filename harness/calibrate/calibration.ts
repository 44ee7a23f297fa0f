import { linkWarnings } from "../lab/disclose-link.js";
import type { Progress } from "../progress.js";
import {
  askedMbpsBySecond,
  type Calibrating,
  measureIdleRtts,
  measureLoss,
  measureThroughput,
} from "./calibrate.js";

export function quantileOf(sorted: readonly number[], fraction: number): number {
  return sorted[Math.ceil(fraction * sorted.length) - 1] ?? Number.NaN;
}

/** What `calibrate --json` prints. */
export interface Calibration {
  readonly tcpMbps: number;
  readonly udpMbps: number;
  readonly idleRttMs: number;
  readonly idleRttP99Ms: number;
  readonly lossPercent: number;
  /** How many packets `lossPercent` is of. */
  readonly lossPacketCount: number;
  readonly asked: {
    readonly tcpMbps: number;
    readonly udpMbps: number;
    readonly idleRttMs: number;
    readonly lossPercent: number;
  };
  readonly traceOffsetS?: number;
  /** For a trace; all with Ethernet headers. */
  readonly seconds?: readonly {
    readonly askedMbps: number;
    readonly tcpMbps: number;
    readonly udpMbps: number;
  }[];
  readonly warnings: readonly string[];
}

export async function calibrate(calibrating: Calibrating, progress: Progress): Promise<Calibration> {
  const { plan, durationS } = calibrating;
  const rtts = await progress.step("ping", () => measureIdleRtts(calibrating));
  const tcp = await progress.step("iperf3, TCP", () => measureThroughput(calibrating, "tcp"));
  const udp = await progress.step("iperf3, UDP", () => measureThroughput(calibrating, "udp"));
  const { lost, sent } = await progress.step("iperf3, loss", () => measureLoss(calibrating));
  const seconds = askedMbpsBySecond(plan, durationS).map((askedMbps, second) => ({
    askedMbps,
    tcpMbps: tcp.wireMbpsBySecond[second] ?? 0,
    udpMbps: udp.wireMbpsBySecond[second] ?? 0,
  }));
  return {
    tcpMbps: tcp.mbps,
    udpMbps: udp.mbps,
    idleRttMs: quantileOf(rtts, 0.5),
    idleRttP99Ms: quantileOf(rtts, 0.99),
    lossPercent: (100 * lost) / sent,
    lossPacketCount: sent,
    asked: {
      tcpMbps: tcp.askedMbps,
      udpMbps: udp.askedMbps,
      idleRttMs: plan.stretches[0]?.rttMs ?? 0,
      lossPercent: 100 * plan.link.lossShare,
    },
    ...(plan.offsetMs === undefined ? {} : { traceOffsetS: plan.offsetMs / 1000, seconds }),
    warnings: [...new Set([...linkWarnings(plan.link), ...tcp.warnings, ...udp.warnings])],
  };
}
