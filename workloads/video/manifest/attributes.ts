import { InputError } from "../../../harness/errors.js";
import { quoted } from "../../../harness/study/quoted.js";
import type { Element } from "./xml.js";

/** Its first and last byte. Without a last, it runs to the end of the file. */
export type ByteRange = readonly [first: number, last: number | undefined];

const DURATION =
  /^P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d*)?|\.\d+)S)?)?$/;
const DURATION_UNITS_S = [365 * 86_400, 30 * 86_400, 86_400, 3600, 60, 1];

function unlike(element: Element, name: string, expected: string): InputError {
  return new InputError(
    `${element.name}@${name} is ${quoted(element.attributes[name] ?? "")}, not ${expected}`,
  );
}

export function required<T>(value: T | undefined, element: Element, name: string): T {
  if (value !== undefined && value !== "") return value;
  throw new InputError(`${element.name}@${name} is missing`, "Add it, or package the video again.");
}

/** Packagers write fractions where the schema has integers, and dash.js takes them. */
export function numberOf(element: Element, name: string, least: number): number | undefined {
  const text = element.attributes[name];
  if (text === undefined) return undefined;
  const value = /^[-+]?\d+(\.\d*)?(e[-+]?\d+)?$/i.test(text) ? Number(text) : Number.NaN;
  if (value >= least && value <= Number.MAX_SAFE_INTEGER) return value;
  throw unlike(element, name, `a number from ${least} to 2^53`);
}

export function secondsOf(element: Element, name: string): number | undefined {
  const text = element.attributes[name];
  if (text === undefined) return undefined;
  const parts = DURATION.exec(text);
  if (parts === null) throw unlike(element, name, "a duration such as PT1M30.5S");
  return DURATION_UNITS_S.reduce((sum, unitS, index) => sum + unitS * Number(parts[index + 1] ?? 0), 0);
}

export function rangeOf(element: Element, name: string): ByteRange | undefined {
  const text = element.attributes[name];
  if (text === undefined) return undefined;
  const [, first, last] = /^(\d{1,15})-(\d{1,15})?$/.exec(text) ?? [];
  if (first === undefined || Number(last) < Number(first)) {
    throw unlike(element, name, "a byte range such as 0-999");
  }
  return [Number(first), last === undefined ? undefined : Number(last)];
}
