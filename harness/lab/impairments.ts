import { InputError } from "../errors.js";
import { type Factor, optionalSettingOf } from "../study/factor.js";
import {
  boundedFactor,
  bytesFactor,
  countFactor,
  durationFactor,
  rateFactor,
} from "../study/factor-kinds.js";
import { quoted } from "../study/quoted.js";
import {
  canonicalBytes,
  canonicalDuration,
  canonicalPercent,
  labelBytes,
  labelDuration,
  parseBytes,
  parseDurationMs,
  parsePercent,
} from "../study/units.js";
import { isTraceLink } from "./link-factor.js";

/** Among other levels, a bare "20 ms" would not say what it is. */
function named<T>(factor: Factor<T>): Factor<T> {
  return { ...factor, label: (value) => `${factor.name} ${factor.label(value)}` };
}

function timeFactor(name: string, help: string, maxMs: number, only?: Factor["only"]): Factor<number> {
  const axis = { axisTitle: `${name} (ms)`, axisUnitMs: 1 };
  return durationFactor({ name, help, defaults: [], only, minMs: 0, maxMs, ...axis });
}

function shareFactor(name: string, help: string): Factor<number> {
  const scale = {
    min: 0,
    max: 0.5,
    perAxisUnit: 0.01,
    parse: parsePercent,
    canonical: canonicalPercent,
    label: canonicalPercent,
  };
  return named(boundedFactor({ name, help, defaults: [], axisTitle: `${name} (%)` }, scale));
}

function given(name: string): Factor["only"] {
  return { needs: `--${name}`, holds: (settings) => settings[name] !== undefined };
}

function mtuLike(name: string, help: string): Factor<number> {
  // QUIC's first packets need 1280 bytes.
  return countFactor({ name, help, defaults: [], min: 1280, max: 9000, axisTitle: `${name} (bytes)` });
}

function parseMultiple(text: string, number: string): number {
  const value = /^\d+(\.\d+)?$|^\.\d+$/.test(number.trim()) ? Number(number) : Number.NaN;
  if (value >= 0.001 && value <= 1000) return value;
  throw new InputError(`${quoted(text)} is not a multiple from 0.001 to 1000`);
}

export interface QueueSize {
  readonly amount: number;
  readonly unit: "bytes" | "ms" | "bdp";
}

function parseQueue(text: string): QueueSize {
  const unit = /[a-zµ]*$/i.exec(text.trim())?.[0] ?? "";
  if (/^bdps?$/i.test(unit))
    return { amount: parseMultiple(text, text.trim().slice(0, -unit.length)), unit: "bdp" };
  if (/^(.?i?b|bytes?)$/i.test(unit)) return { amount: parseBytes(text), unit: "bytes" };
  const amount = /^(.?s|min)$/i.test(unit) ? parseDurationMs(text) : 0;
  if (amount > 0) return { amount, unit: "ms" };
  throw new InputError(
    `${quoted(text)} is not a queue's size`,
    "Write bytes, time or BDPs above zero: 500kB, 50ms or 2bdp.",
  );
}

export const queueFactor: Factor<QueueSize> = named({
  name: "queue",
  help: "the bottleneck's queue in bytes, time or BDPs: 500kB, 50ms, 2bdp; by default 2 BDPs of at least 10 ms",
  defaults: [],
  parse: parseQueue,
  canonical: ({ amount, unit }) =>
    ({ bytes: canonicalBytes, ms: canonicalDuration, bdp: () => `${amount}bdp` })[unit](amount),
  label: ({ amount, unit }) =>
    ({ bytes: labelBytes, ms: labelDuration, bdp: () => `${amount} BDP` })[unit](amount),
});

const ofTraces = { needs: "a trace as the link", holds: isTraceLink };

export const rttFactor = timeFactor(
  "rtt",
  "the round trip added, half each way; by default the link's own, or none",
  5000,
);
export const jitterFactor = timeFactor(
  "jitter",
  "the round trip wanders by up to this much each way, and packets keep their order",
  5000,
);
export const lossFactor = shareFactor("loss", "the share of wire packets lost on the way to the receiver");
export const lossBurstFactor = countFactor({
  name: "loss-burst",
  help: "losses come in runs of this many packets on average; by default they are independent",
  defaults: [],
  min: 1,
  max: 1000,
  axisTitle: "packets in a run of losses",
  only: given("loss"),
});
export const reorderFactor = shareFactor("reorder", "the share of wire packets that later ones overtake");
export const reorderDelayFactor = timeFactor(
  "reorder-delay",
  "how long such a packet lingers; by default five packets' time, and 1 ms at least",
  1000,
  given("reorder"),
);
export const burstFactor = named(
  bytesFactor({
    name: "burst",
    help: "what the shaper may send back to back after a pause",
    defaults: [],
    minBytes: 1514,
    maxBytes: 100e6,
    axisTitle: "burst (MB)",
  }),
);
export const uplinkFactor = named(
  rateFactor({
    name: "uplink",
    help: "the rate towards the sender; by default the trace's, or not shaped",
    defaults: [],
    minBps: 10e3,
    maxBps: 100e9,
    axisTitle: "uplink (Mbit/s)",
  }),
);
export const STANDARD_MTU = 1500;
export const mtuFactor: Factor<number> = {
  ...mtuLike("mtu", "the largest IP packet of both ends; by default 1500"),
  cures(settings, { cause }) {
    const bytes = optionalSettingOf(settings, pathMtuFactor) ?? Infinity;
    if (cause !== "mtu" || bytes >= (optionalSettingOf(settings, mtuFactor) ?? STANDARD_MTU)) return [];
    const where = "a root shell on each end, with its own device for eth0";
    return [{ level: String(bytes), where, line: `ip link set dev eth0 mtu ${bytes}` }];
  },
};
export const pathMtuFactor = mtuLike("path-mtu", "larger IP packets vanish on the way, with no ICMP message");
export const traceOffsetFactor = timeFactor(
  "trace-offset",
  "where in the trace each trial starts; by default each round draws a place",
  30 * 24 * 3600e3,
  ofTraces,
);
export const traceScaleFactor: Factor<number> = named({
  name: "trace-scale",
  help: "multiplies the trace's rates",
  defaults: [],
  only: ofTraces,
  axis: { title: "trace scale", position: (scale) => scale },
  parse: (text) => parseMultiple(text, text.replace(/x\s*$/i, "")),
  canonical: String,
  label: String,
});

/** None has a default level, so a cell shows only those that the study names. */
export const impairmentFactors: readonly Factor[] = [
  ...[rttFactor, jitterFactor, lossFactor, lossBurstFactor, reorderFactor, reorderDelayFactor],
  ...[queueFactor, burstFactor, uplinkFactor, mtuFactor, pathMtuFactor, traceOffsetFactor, traceScaleFactor],
];
