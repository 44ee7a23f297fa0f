import { sum } from "../../trial/reading.js";
import { type Figures, LONGEST_OUTAGE_S } from "./figures.js";

/** A hidden signal, standard normal and first-order autoregressive, sets the rate of each second. */
export interface Model {
  readonly rateMbpsAt: (signal: number) => number;
  /** The signal's correlation from one second to the next. */
  readonly memory: number;
  /** The chance that an outage follows a second with this signal. */
  readonly outageChanceAt: (signal: number) => number;
  /** The chances that an outage lasts 1 s, 2 s and so on. */
  readonly outageLengthChances: readonly number[];
}

const LOWEST_MBPS = 0.1;
const LOWEST_SIGNAL = -3;
/** Passed in one second of 10,000, so that a few hours of trace reach the peak. */
const PEAK_SIGNAL = 3.7;
/** The normal's 20th percentile: links fade before they fail, so only such seconds start an outage. */
const WEAK_SIGNAL = -0.84;

const STEP = 0.04;
/** Midpoints from -5 to 5. Sums over them stand in for integrals, so the fit needs no random draws. */
const SIGNALS = Array.from({ length: 10 / STEP }, (_, index) => -5 + (index + 0.5) * STEP);

function normalised(weights: readonly number[]): number[] {
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

function normalWeights(mean: number, variance: number): number[] {
  return normalised(SIGNALS.map((signal) => Math.exp(-((signal - mean) ** 2) / (2 * variance))));
}

function dot(weights: readonly number[], values: readonly number[]): number {
  return weights.reduce((total, weight, index) => total + weight * (values[index] ?? 0), 0);
}

/** Where a rising function crosses zero. */
function rootOf(rising: (x: number) => number, low: number, high: number): number {
  const middle = (low + high) / 2;
  if (high - low < 1e-4) return middle;
  return rising(middle) < 0 ? rootOf(rising, middle, high) : rootOf(rising, low, middle);
}

const WEIGHTS = normalWeights(0, 1);

function shareBelow(limit: number): number {
  const covered = (signal: number): number => Math.min(1, Math.max(0, (limit - signal) / STEP + 0.5));
  return dot(WEIGHTS, SIGNALS.map(covered));
}

/** Passes through the percentiles and the peak whatever `bend` is, which leaves `bend` to set the mean. */
function rateCurve(figures: Figures, bend: number): Model["rateMbpsAt"] {
  const { zeroShare, peakMbps } = figures;
  const signalAt = (share: number): number =>
    rootOf((signal) => zeroShare + (1 - zeroShare) * shareBelow(signal) - share, -5, 5);
  const knots = [
    { signal: LOWEST_SIGNAL, rateMbps: LOWEST_MBPS },
    { signal: signalAt(0.1), rateMbps: figures.p10Mbps },
    { signal: signalAt(0.5), rateMbps: figures.p50Mbps },
    { signal: signalAt(0.9), rateMbps: figures.p90Mbps },
    { signal: PEAK_SIGNAL, rateMbps: peakMbps },
  ];
  return (signal) => {
    const index = knots.findIndex((knot) => knot.signal > signal);
    const [low, high] = [knots[index - 1], knots[index]];
    if (high === undefined) return peakMbps;
    if (low === undefined) return LOWEST_MBPS;
    const along = (signal - low.signal) / (high.signal - low.signal);
    return low.rateMbps + (high.rateMbps - low.rateMbps) * along ** bend;
  };
}

export function fitModel(figures: Figures): Model {
  const liveShare = 1 - figures.zeroShare;

  // Only the longest outage is known. An inverse square makes most of them brief and a few that long.
  const lengthsS = Array.from({ length: LONGEST_OUTAGE_S }, (_, index) => index + 1);
  const outageLengthChances = normalised(lengthsS.map((lengthS) => lengthS ** -2));
  const weakChance =
    figures.zeroShare / (liveShare * shareBelow(WEAK_SIGNAL) * dot(outageLengthChances, lengthsS));
  const outageChanceAt = (signal: number): number => (signal < WEAK_SIGNAL ? weakChance : 0);

  const overTime = (values: readonly number[]): number => liveShare * dot(WEIGHTS, values);
  const bend = rootOf((tried) => figures.meanMbps - overTime(SIGNALS.map(rateCurve(figures, tried))), 0.2, 5);
  const rateMbpsAt = rateCurve(figures, bend);

  const rates = SIGNALS.map(rateMbpsAt);
  const squaredMean = overTime(rates) ** 2;
  const variance = overTime(rates.map((rate) => rate ** 2)) - squaredMean;
  const correlationWith = (memory: number): number => {
    const nextMbps = (signal: number): number =>
      (1 - outageChanceAt(signal)) * dot(normalWeights(memory * signal, 1 - memory ** 2), rates);
    return (
      (overTime(SIGNALS.map((signal) => rateMbpsAt(signal) * nextMbps(signal))) - squaredMean) / variance
    );
  };
  const memory = rootOf((tried) => correlationWith(tried) - figures.lag1Correlation, 0, 0.999);

  return { rateMbpsAt, memory, outageChanceAt, outageLengthChances };
}
