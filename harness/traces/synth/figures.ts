import type { TraceKind } from "../built-in.js";

/** What is known of one kind of link, from samples a second apart. */
export interface Figures {
  readonly p10Mbps: number;
  readonly p50Mbps: number;
  readonly p90Mbps: number;
  readonly meanMbps: number;
  readonly peakMbps: number;
  /** The share of seconds at rate 0. */
  readonly zeroShare: number;
  readonly lag1Correlation: number;
  readonly durationS: number;
}

export const LONGEST_OUTAGE_S = 40;

/** Summaries of the 296 Lumos5G traces (Narayanan et al., IMC 2020, CC BY 4.0). The model sees no more. */
export const FIGURES: Readonly<Record<TraceKind, Figures>> = {
  "4g-walking": {
    p10Mbps: 5,
    p50Mbps: 29,
    p90Mbps: 95,
    meanMbps: 40,
    peakMbps: 290,
    zeroShare: 0.008,
    lag1Correlation: 0.94,
    durationS: 800,
  },
  "4g-driving": {
    p10Mbps: 5,
    p50Mbps: 32,
    p90Mbps: 88,
    meanMbps: 41,
    peakMbps: 310,
    zeroShare: 0.019,
    lag1Correlation: 0.88,
    durationS: 250,
  },
  "5g-walking": {
    p10Mbps: 46,
    p50Mbps: 503,
    p90Mbps: 1210,
    meanMbps: 556,
    peakMbps: 1920,
    zeroShare: 0.026,
    lag1Correlation: 0.92,
    durationS: 800,
  },
  "5g-driving": {
    p10Mbps: 36,
    p50Mbps: 124,
    p90Mbps: 935,
    meanMbps: 348,
    peakMbps: 1870,
    zeroShare: 0.022,
    lag1Correlation: 0.89,
    durationS: 250,
  },
};
