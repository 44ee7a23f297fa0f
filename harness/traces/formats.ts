import { InputError } from "../errors.js";
import { quoted } from "../study/quoted.js";
import { parseRateBps } from "../study/units.js";

const FORMATS = ["lumos5g", "pensieve", "mahimahi", "gnettrack", "sabre", "iperf3", "csv"] as const;
export type TraceFormat = (typeof FORMATS)[number];

/** What `--trace-format` takes. */
export const TRACE_FORMATS: readonly string[] = FORMATS;

export interface RateUnit {
  /** As `--trace-unit` takes it. */
  readonly canonical: string;
  readonly label: string;
  readonly bps: number;
}

export const KBIT: RateUnit = { canonical: "kbit", label: "kbit/s", bps: 1e3 };
export const MBIT: RateUnit = { canonical: "mbit", label: "Mbit/s", bps: 1e6 };
export const BIT: RateUnit = { canonical: "bit", label: "bit/s", bps: 1 };

const RATE_UNITS: readonly RateUnit[] = [
  BIT,
  KBIT,
  MBIT,
  ...["Gbit", "Kibit", "Mibit"].map((unit) => unitNamed(unit.toLowerCase(), `${unit}/s`)),
  ...["B/s", "kB/s", "MB/s", "GB/s", "KiB/s", "MiB/s"].map((unit) => unitNamed(unit, unit)),
];

function unitNamed(canonical: string, label: string): RateUnit {
  return { canonical, label, bps: parseRateBps(`1${canonical}`) };
}

/** Nothing for text that is no unit of rate, or that people use for both bits and bytes. */
export function findRateUnit(text: string): RateUnit | undefined {
  if (!/^[a-z]/i.test(text)) return undefined;
  try {
    // Capitals throughout say nothing about bytes, unlike the B of "MBps".
    const bps = parseRateBps(`1${/^[KMG]?BPS$/.test(text) ? text.toLowerCase() : text}`);
    return RATE_UNITS.find((unit) => unit.bps === bps);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export function parseRateUnit(text: string): RateUnit {
  const unit = findRateUnit(text.trim());
  if (unit !== undefined) return unit;
  const cause = /^[kmg]?b(ps|\/s)?$/i.test(text.trim())
    ? "is ambiguous: it may be bits or bytes per second"
    : "is not a unit of rate";
  throw new InputError(
    `the trace unit ${quoted(text)} ${cause}`,
    `--trace-unit takes: ${RATE_UNITS.map(({ canonical }) => canonical).join(", ")}.`,
  );
}

/** The canonical spelling of a `--trace-unit`: "Mbps" is "mbit". */
export function parseTraceUnit(text: string): string {
  return parseRateUnit(text).canonical;
}

export function inMbps(rate: number, unit: RateUnit): number {
  return unit.bps >= MBIT.bps ? rate * (unit.bps / MBIT.bps) : (rate * unit.bps) / MBIT.bps;
}
