import { type Factor, type Levels, optionalSettingOf } from "../study/factor.js";
import { labelDuration } from "../study/units.js";
import { meanMbps, percentileMbps } from "../traces/describe.js";
import type { Trace } from "../traces/trace.js";
import * as factors from "./impairments.js";
import { linkSourceOf } from "./link-factor.js";

export const ETHERNET_HEADER_BYTES = 14;
/** Buffers are sized for at least this round trip, since busy cores delay packets on any link. */
export const LEAST_RTT_MS = 10;
/** Beyond this, buffers sized from it would overflow the kernel's 32-bit settings. */
const LARGEST_BDP_BYTES = 40 * 2 ** 20;
const LARGEST_QUEUE_BYTES = 2 ** 30;
/** On the fastest links, buffers for a round trip that is not there would only slow nginx down. */
const LARGEST_ASSUMED_BDP_BYTES = 2 * 2 ** 20;

/** A cell's link, with every default worked out. */
export interface Link {
  readonly label: string;
  /** Its rates are to be multiplied by `scale`. */
  readonly trace?: Trace;
  readonly scale: number;
  /** Then the two rates are only what buffers are sized for. */
  readonly isUnshaped?: boolean;
  readonly meanBps: number;
  readonly peakBps: number;
  /** Absent where the trace's own apply. */
  readonly rttMs?: number;
  readonly uplinkBps?: number;
  readonly longestRttMs: number;
  readonly jitterMs: number;
  readonly lossShare: number;
  readonly lossBurst?: number;
  readonly reorderShare: number;
  readonly reorderMs: number;
  readonly mtu: number;
  readonly pathMtu?: number;
  /** The largest packet, with its Ethernet header. */
  readonly frameBytes: number;
  /** The bandwidth-delay product that buffers are sized for. */
  readonly bdpBytes: number;
  readonly queueBytes: number;
  /** Absent where it follows the rate. */
  readonly burstBytes?: number;
}

interface Profile {
  readonly meanBps: number;
  /** What a queue in time or BDPs is taken at: a trace's peak may be one freak second. */
  readonly usualBps: number;
  readonly peakBps: number;
  readonly longestRttMs?: number;
}

const profiles = new WeakMap<Trace, Profile>();

function profileOf(rate: number | Trace): Profile {
  if (typeof rate === "number") return { meanBps: rate, usualBps: rate, peakBps: rate };
  const profile = profiles.get(rate) ?? {
    meanBps: meanMbps(rate) * 1e6,
    usualBps: Math.max(percentileMbps(rate, 0.9), meanMbps(rate)) * 1e6,
    peakBps: percentileMbps(rate, 1) * 1e6,
    longestRttMs:
      rate.periods[0]?.rttMs === undefined
        ? undefined
        : rate.periods.reduce((most, { rttMs = 0 }) => Math.max(most, rttMs), 0),
  };
  profiles.set(rate, profile);
  return profile;
}

export function bytesIn(rateBps: number, ms: number): number {
  return Math.round((rateBps * ms) / 8000);
}

function queueBytesOf(
  size: factors.QueueSize | undefined,
  rateBps: number,
  rttMs: number,
  frameBytes: number,
): number {
  // By default there is room for a first flight of ten packets and the handshake before it.
  if (size === undefined)
    return Math.max(2 * bytesIn(rateBps, Math.max(rttMs, LEAST_RTT_MS)), 20 * frameBytes);
  const unitBytes = { bytes: 1, ms: rateBps / 8000, bdp: bytesIn(rateBps, rttMs || LEAST_RTT_MS) }[size.unit];
  return Math.max(Math.round(size.amount * unitBytes), frameBytes);
}

export function linkOf(settings: Levels): Link {
  const source = linkSourceOf(settings);
  const profile = profileOf(source.rate);
  const scale = optionalSettingOf(settings, factors.traceScaleFactor) ?? 1;
  const [meanBps, peakBps] = [profile.meanBps * scale, profile.peakBps * scale];
  const rttMs =
    optionalSettingOf(settings, factors.rttFactor) ??
    source.rttMs ??
    (profile.longestRttMs === undefined ? 0 : undefined);
  const longestRttMs = rttMs ?? profile.longestRttMs ?? 0;
  const jitterMs = optionalSettingOf(settings, factors.jitterFactor) ?? 0;
  const mtu = optionalSettingOf(settings, factors.mtuFactor) ?? factors.STANDARD_MTU;
  const frameBytes = mtu + ETHERNET_HEADER_BYTES;
  const queue =
    optionalSettingOf(settings, factors.queueFactor) ??
    (source.queue ? factors.queueFactor.parse(source.queue) : undefined);
  const queueBytes = queueBytesOf(queue, profile.usualBps * scale, longestRttMs, frameBytes);
  return {
    label: source.label,
    trace: typeof source.rate === "number" ? undefined : source.rate,
    scale,
    ...(source.isUnshaped && { isUnshaped: true }),
    meanBps,
    peakBps,
    rttMs,
    uplinkBps: optionalSettingOf(settings, factors.uplinkFactor),
    longestRttMs,
    jitterMs,
    lossShare: optionalSettingOf(settings, factors.lossFactor) ?? 0,
    lossBurst: optionalSettingOf(settings, factors.lossBurstFactor),
    reorderShare: optionalSettingOf(settings, factors.reorderFactor) ?? 0,
    reorderMs:
      optionalSettingOf(settings, factors.reorderDelayFactor) ??
      Math.max(1, (5 * frameBytes * 8000) / meanBps),
    mtu,
    pathMtu: optionalSettingOf(settings, factors.pathMtuFactor),
    frameBytes,
    bdpBytes: Math.max(
      Math.min(bytesIn(peakBps, longestRttMs + jitterMs), LARGEST_BDP_BYTES),
      Math.min(bytesIn(peakBps, LEAST_RTT_MS), LARGEST_ASSUMED_BDP_BYTES),
    ),
    queueBytes: Math.min(queueBytes, LARGEST_QUEUE_BYTES),
    burstBytes: optionalSettingOf(settings, factors.burstFactor),
  };
}

/** Why no such link can be made, if it cannot. */
export function whyNoLink(settings: Levels): string | undefined {
  const of = (factor: Factor<number>): number | undefined => optionalSettingOf(settings, factor);
  const [jitterMs = 0, mtu = factors.STANDARD_MTU, pathMtu = 0, burstBytes = Infinity] = [
    factors.jitterFactor,
    factors.mtuFactor,
    factors.pathMtuFactor,
    factors.burstFactor,
  ].map(of);
  if (jitterMs > 0 && jitterMs > linkOf(settings).longestRttMs) {
    return `a jitter of ${labelDuration(jitterMs)} needs an --rtt at least as long`;
  }
  if (burstBytes < mtu + ETHERNET_HEADER_BYTES)
    return `a burst of ${burstBytes} bytes is smaller than a packet`;
  const { rate, isUnshaped } = linkSourceOf(settings);
  if (isUnshaped && burstBytes !== Infinity) return "an unshaped link has no burst to set";
  if (
    typeof rate !== "number" &&
    !of(factors.uplinkFactor) &&
    rate.periods.every(({ rateMbps, uplinkMbps }) => rateMbps === 0 || uplinkMbps === 0)
  ) {
    return "the trace's uplink is 0 whenever its rate is not; give an --uplink, or remove that column";
  }
  if (pathMtu > mtu) return `a path MTU of ${pathMtu} is larger than the MTU of ${mtu}`;
  return undefined;
}
