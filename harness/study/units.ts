import { InputError } from "../errors.js";
import { decimalText, type Quantity, readQuantity, type Spelling, spell, wholeUnits } from "./quantity.js";
import { quoted } from "./quoted.js";

const PREFIXES: Readonly<Record<string, number>> = {
  "": 1,
  k: 1e3,
  m: 1e6,
  g: 1e9,
  t: 1e12,
  ki: 2 ** 10,
  mi: 2 ** 20,
  gi: 2 ** 30,
  ti: 2 ** 40,
};

function spelling(factor: number, canonical: string, label: string = canonical): Spelling {
  return { factor, canonical, label };
}

function refusal(quantity: Quantity, cause: string, ...units: string[]): InputError {
  const choices = units.map((unit) => quantity.number + unit);
  return new InputError(`${quoted(quantity.text)} ${cause}`, `Write ${choices.join(" or ")}.`);
}

function unitRefusal(quantity: Quantity, kind: string, ...units: string[]): InputError {
  const cause =
    quantity.unit === ""
      ? "is ambiguous: it has no unit"
      : `has the unit ${quoted(quantity.unit)}, which is not a unit of ${kind}`;
  return refusal(quantity, cause, ...units);
}

function splitPrefix(unit: string): [prefix: string, factor: number, rest: string] {
  const prefix = /^[kmgt]i?/i.exec(unit)?.[0] ?? "";
  return [prefix, PREFIXES[prefix.toLowerCase()] ?? 1, unit.slice(prefix.length)];
}

function aboveZero(quantity: Quantity, kind: string): Quantity {
  if (quantity.digits === 0n)
    throw new InputError(`${quoted(quantity.text)} is zero, which a ${kind} cannot be`);
  return quantity;
}

const BYTE = spelling(1, "B");
const SIZES = ["TB", "GB", "MB", "kB", "TiB", "GiB", "MiB", "KiB"].map((unit) =>
  spelling(splitPrefix(unit)[1], unit),
);

export function parseBytes(text: string): number {
  const quantity = aboveZero(readQuantity(text, "size", "100MB"), "size");
  const [prefix, factor, rest] = splitPrefix(quantity.unit);
  const letter = prefix.charAt(0).toUpperCase();
  if (prefix !== "" && rest === "") {
    throw refusal(quantity, "is ambiguous: the prefix has no unit after it", `${letter}B`, `${letter}iB`);
  }
  // "mb" is lazy typing, but whoever writes "Mb" may well mean bits.
  if (/^bits?$/i.test(rest) || (rest === "b" && prefix !== prefix.toLowerCase())) {
    throw refusal(quantity, "is in bits, and a size is in bytes", `${letter}B`);
  }
  if (!/^(b|bytes?)$/i.test(rest)) throw unitRefusal(quantity, "size", "B", "kB", "MB", "MiB", "GB");
  return wholeUnits(quantity, factor, "bytes", Number.MAX_SAFE_INTEGER);
}

export function canonicalBytes(bytes: number): string {
  const [number, unit] = spell(bytes, SIZES, BYTE);
  return number + unit.canonical;
}

export function labelBytes(bytes: number): string {
  const [number, unit] = spell(bytes, SIZES, BYTE);
  return `${number} ${unit.label}`;
}

const BIT = spelling(1, "bit", "bit/s");
const RATES = [
  spelling(1e12, "tbit", "Tbit/s"),
  spelling(1e9, "gbit", "Gbit/s"),
  spelling(1e6, "mbit", "Mbit/s"),
  spelling(1e3, "kbit", "kbit/s"),
];

/** Bits per second. "MB/s" is converted; a spelling that people use for both bits and bytes is refused. */
export function parseRateBps(text: string): number {
  const quantity = aboveZero(readQuantity(text, "rate", "1gbit"), "rate");
  const [prefix, factor, rest] = splitPrefix(quantity.unit.replace(/\/sec$/i, "/s"));
  const isCapital = prefix !== prefix.toLowerCase();
  const isBits = /^bits?(\/s|ps)?$/i.test(rest) || rest === "bps" || (isCapital && /^b(\/s)?$/.test(rest));
  const isBytes = /^bytes?\/s$/i.test(rest) || rest === "B/s";
  if (isBits || isBytes) {
    return wholeUnits(quantity, isBits ? factor : 8 * factor, "bits per second", Number.MAX_SAFE_INTEGER);
  }
  if (quantity.unit !== "" && /^(b|bps|b\/s)?$/i.test(rest)) {
    const units = [`${prefix.toLowerCase()}bit`, `${prefix.toUpperCase().replace("I", "i")}B/s`];
    throw refusal(quantity, "is ambiguous: it may be bits or bytes per second", ...units);
  }
  throw unitRefusal(quantity, "rate", "kbit", "mbit", "gbit");
}

export function canonicalRate(rateBps: number): string {
  const [number, unit] = spell(rateBps, RATES, BIT);
  return number + unit.canonical;
}

export function labelRate(rateBps: number): string {
  const [number, unit] = spell(rateBps, RATES, BIT);
  return `${number} ${unit.label}`;
}

const MICROSECOND = spelling(1, "us", "µs");
const MILLISECOND = spelling(1e3, "ms");
const DURATIONS = [spelling(3600e6, "h"), spelling(60e6, "min"), spelling(1e6, "s"), MILLISECOND];
const DURATION_UNITS: readonly (readonly [RegExp, number])[] = [
  [/^([uµμ]s(ecs?)?|microseconds?)$/i, 1],
  [/^(ms(ecs?)?|milliseconds?)$/i, 1e3],
  [/^(s|secs?|seconds?)$/i, 1e6],
  [/^(mins?|minutes?)$/i, 60e6],
  [/^(h|hrs?|hours?)$/i, 3600e6],
];
// Three years: up to here, a microsecond survives being held as a float of milliseconds or seconds.
const MOST_MICROSECONDS = 1e14;

/** Zero is a duration, and needs no unit. */
export function parseDurationMs(text: string): number {
  const quantity = readQuantity(text, "duration", "20ms");
  if (quantity.digits === 0n && quantity.unit === "") return 0;
  const factor = DURATION_UNITS.find(([pattern]) => pattern.test(quantity.unit))?.[1];
  if (factor === undefined) throw unitRefusal(quantity, "time", "us", "ms", "s", "min", "h");
  return wholeUnits(quantity, factor, "microseconds", MOST_MICROSECONDS) / 1000;
}

function spellDuration(durationMs: number): [string, Spelling] {
  return durationMs === 0 ? ["0", MILLISECOND] : spell(durationMs * 1000, DURATIONS, MICROSECOND);
}

export function canonicalDuration(durationMs: number): string {
  const [number, unit] = spellDuration(durationMs);
  return number + unit.canonical;
}

export function labelDuration(durationMs: number): string {
  const [number, unit] = spellDuration(durationMs);
  return `${number} ${unit.label}`;
}

/** A fraction from 0 to 1: "2%" is 0.02. Zero needs no sign. */
export function parsePercent(text: string): number {
  const quantity = readQuantity(text, "percentage", "2%");
  if (quantity.digits === 0n && quantity.unit === "") return 0;
  if (quantity.unit === "") {
    const asFraction = `${decimalText(quantity.digits, quantity.exponent + 2)}%`;
    const choices =
      Number(quantity.number) < 1 ? `${asFraction} or ${quantity.number}%` : `${quantity.number}%`;
    throw new InputError(`${quoted(text)} is ambiguous: it has no % sign`, `Write ${choices}.`);
  }
  if (!/^(%|percent)$/i.test(quantity.unit)) throw unitRefusal(quantity, "proportion", "%");
  const fraction = Number(`${quantity.digits}e${quantity.exponent - 2}`);
  if (fraction > 1) throw new InputError(`${quoted(text)} is more than 100%`);
  return fraction;
}

export function canonicalPercent(fraction: number): string {
  // Moving the point in the text avoids 0.07 * 100 = 7.000000000000001.
  const { digits, exponent } = readQuantity(String(fraction), "fraction", "0.02");
  return `${decimalText(digits, exponent + 2)}%`;
}

/** A whole number from 0. */
export function parseCount(text: string): number {
  const quantity = readQuantity(text, "count", "5");
  if (quantity.unit !== "")
    throw new InputError(`${quoted(text)} is not a plain number`, "A count has no unit.");
  return wholeUnits(quantity, 1, "", Number.MAX_SAFE_INTEGER);
}
