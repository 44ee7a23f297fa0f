import { findRateUnit, type RateUnit } from "../formats.js";

export type Role = "time" | "duration" | "rate" | "uplink" | "rtt" | "other";

export interface TimeUnit {
  readonly label: string;
  readonly seconds: number;
}

/** What a column's name says about it. */
export interface Heading {
  readonly text: string;
  readonly index: number;
  readonly role: Role;
  /** Of several columns in one role, the most certain is taken. */
  readonly certainty: number;
  readonly rateUnit?: RateUnit;
  readonly timeUnit?: TimeUnit;
}

export const SECONDS: TimeUnit = { label: "seconds", seconds: 1 };
export const MILLISECONDS: TimeUnit = { label: "ms", seconds: 1e-3 };
export const MICROSECONDS: TimeUnit = { label: "µs", seconds: 1e-6 };
export const NANOSECONDS: TimeUnit = { label: "ns", seconds: 1e-9 };

const TIME_UNITS: readonly (readonly [RegExp, TimeUnit])[] = [
  [/^(s|secs?|seconds?)$/, SECONDS],
  [/^(ms|msecs?|millis|milliseconds?)$/, MILLISECONDS],
  [/^([uµμ]s|usecs?|microseconds?)$/, MICROSECONDS],
  [/^(ns|nanoseconds?)$/, NANOSECONDS],
  [/^(mins?|minutes?)$/, { label: "minutes", seconds: 60 }],
  [/^(h|hours?)$/, { label: "hours", seconds: 3600 }],
];

const TIME = /^(t|ts|time|timestamp|datetime|elapsed|epoch|unixtime|offset|start)$/;
const TIME_DETAIL =
  /^(date|stamp|unix|utc|local|iso|8601|in|since|from|relative|rel|of|day|sample|interval)$/;
const DURATION = /^(duration|dur|length)$/;
const RATE = /^(throughput|thruput|tput|bandwidth|bw|bitrate|datarate|goodput|capacity)$/;
const MAYBE_RATE = /^(rate|speed)$/;
const DOWN = /^(dl|down|downlink|download|downstream|rx)$/;
const UP = /^(ul|up|uplink|upload|upstream)$/;
const RTT = /^(rtt|latency|ping)$/;
const NEITHER = /^(loss|lost|error|drop|frame|jitter|std|stdev|stddev|var|count|id|[km]hz|km|kmh|mph)$/;
const RATE_UNIT = /(?<![a-z])(?:[kmg]i?)?(?:bps|(?:b|bits?|bytes?)\/s(?:ec)?|bit(?:s|ps)?)(?![a-z])/i;
const PREFIX_WORD = /(kilo|mega|giga)(?=bit|byte)/i;
const MOST_HEADING_CHARACTERS = 100;

/** Splits words that are run together, and spells "megabits per second" and "mbit_s" alike. */
function spacedOut(text: string): string {
  return text
    .slice(0, MOST_HEADING_CHARACTERS)
    .replace(/(?<=[a-z])(?<!(?:\b|_)(?:[kmg]|[KMG]i))(?=[A-Z])/g, " ")
    .replace(/(?<=[a-z])(?=[kmg]bps)|(?<=time|stamp|duration|rtt|latency)(?=ms\b)/i, " ")
    .replace(PREFIX_WORD, (prefix) => prefix.charAt(0).toUpperCase())
    .replace(/(?<=b|bits?|bytes?)(?:[ _]per[ _]| ?\/ ?|_)s(?:ec(?:ond)?)?(?![a-z])/i, "/s");
}

function roleOf(words: readonly string[], hasRateUnit: boolean, hasTimeUnit: boolean): [Role, number] {
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  if (has(NEITHER)) return ["other", 0];
  if (has(RTT) && !hasRateUnit) return ["rtt", has(/^(min|max)$/) ? 0 : 1];
  const isRate = hasRateUnit || has(RATE);
  if (has(UP)) return isRate || has(MAYBE_RATE) || words.length === 1 ? ["uplink", 1] : ["other", 0];
  if (isRate) return ["rate", has(DOWN) && has(/^(?!rx$)/) ? 2 : 1];
  if (has(DOWN) && (words.length === 1 || has(MAYBE_RATE))) return ["rate", 1];
  if (has(MAYBE_RATE)) return ["rate", 0];
  const rest = words.filter((word) => !TIME_DETAIL.test(word) && timeUnitOf(word) === undefined);
  if (rest.length === 1 && has(DURATION)) return ["duration", 1];
  if (rest.length > 0 && rest.every((word) => TIME.test(word))) {
    return ["time", (has(/^(offset|start)$/) ? 1 : 3) + Number(hasTimeUnit)];
  }
  if (rest.length === 0 && (hasTimeUnit || has(/^date$/))) return ["time", hasTimeUnit ? 1 : 0];
  return ["other", 0];
}

function timeUnitOf(word: string): TimeUnit | undefined {
  return TIME_UNITS.find(([pattern]) => pattern.test(word))?.[1];
}

export function readHeading(text: string, index: number): Heading {
  const spaced = spacedOut(text);
  const unitText = RATE_UNIT.exec(spaced)?.[0];
  // A count of bits is no rate.
  const isUnit = unitText !== undefined && !/^bits?$/i.test(unitText);
  const rateUnit = isUnit ? findRateUnit(unitText) : undefined;
  const words: string[] =
    (isUnit ? spaced.replace(RATE_UNIT, " ") : spaced).toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  const timeUnit = words.map(timeUnitOf).findLast((unit) => unit !== undefined);
  const [role, certainty] = roleOf(words, isUnit, timeUnit !== undefined);
  // The "min" of "rtt_min" is no unit.
  const isMinimum = role === "rtt" && timeUnit !== undefined && timeUnit.seconds > 1;
  return { text, index, role, certainty, rateUnit, timeUnit: isMinimum ? undefined : timeUnit };
}

/** Whether a cell is a unit and nothing else, as in a row of units under the names. */
export function isUnitAlone(text: string): boolean {
  const bare = text.replace(/^[([]|[)\]]$/g, "");
  return timeUnitOf(bare.toLowerCase()) !== undefined || findRateUnit(bare) !== undefined;
}
