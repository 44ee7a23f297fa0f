import { InputError } from "../errors.js";
import { quoted } from "./quoted.js";

/** A number and its unit as typed. The number is `digits` x 10^`exponent`, so that 1.1 is exact. */
export interface Quantity {
  readonly text: string;
  readonly number: string;
  readonly digits: bigint;
  readonly exponent: number;
  readonly unit: string;
}

/** One way to write a whole number of base units. */
export interface Spelling {
  readonly factor: number;
  readonly canonical: string;
  readonly label: string;
}

const QUANTITY = /^([+\-\u2212]?)((?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?)\s*(.*)$/is;
// Both keep the exact arithmetic small, whatever is typed.
const MOST_CHARACTERS = 400;
const MOST_EXPONENT = 1000;

/** `kind` and `example` are for messages: "size", "100MB". */
export function readQuantity(text: string, kind: string, example: string): Quantity {
  const hint = `Write a ${kind} such as ${example}.`;
  if (text.length > MOST_CHARACTERS) throw new InputError(`${quoted(text)} is too long for a ${kind}`, hint);
  const match = QUANTITY.exec(text.trim());
  if (match === null)
    throw new InputError(`${quoted(text)} is not a ${kind}: it starts with no number`, hint);
  const [, sign = "", number = "", whole = "", decimals = "", power = "0", unit = ""] = match;
  const digits = BigInt(whole + decimals);
  if (sign !== "" && sign !== "+" && digits > 0n) {
    throw new InputError(`${quoted(text)} is negative, which a ${kind} cannot be`, hint);
  }
  if (/^[,.'_]?\d/.test(unit)) {
    throw new InputError(
      `${quoted(text)} has a separator inside its number`,
      "Write decimals with a point, and thousands with nothing between them.",
    );
  }
  const exponent = Math.max(-MOST_EXPONENT, Math.min(MOST_EXPONENT, Number(power))) - decimals.length;
  return { text, number, digits, exponent, unit: unit.replace(/\s+/g, "") };
}

/** The quantity in base units, of which its own unit holds `factor`. `base` names them: "bytes". */
export function wholeUnits(quantity: Quantity, factor: number, base: string, most: number): number {
  const scale = 10n ** BigInt(Math.abs(quantity.exponent));
  const product = quantity.digits * BigInt(factor);
  const [numerator, denominator] = quantity.exponent < 0 ? [product, scale] : [product * scale, 1n];
  if (numerator / denominator > BigInt(most)) throw new InputError(`${quoted(quantity.text)} is too large`);
  if (numerator % denominator !== 0n) {
    const problem = `${quoted(quantity.text)} is not a whole number`;
    throw new InputError(base === "" ? problem : `${problem} of ${base}`);
  }
  return Number(numerator / denominator);
}

/** `digits` x 10^`exponent` in plain decimals, without trailing zeros after the point. */
export function decimalText(digits: bigint, exponent: number): string {
  if (exponent >= 0) return String(digits * 10n ** BigInt(exponent));
  const padded = String(digits).padStart(1 - exponent, "0");
  const decimals = padded.slice(exponent).replace(/0+$/, "");
  return padded.slice(0, exponent) + (decimals === "" ? "" : `.${decimals}`);
}

/**
 * The exact spelling with the shortest number, which has at most three decimals and is at least 1.
 * The first spelling wins a tie, and `base` is the one whose factor is 1.
 */
export function spell(value: number, spellings: readonly Spelling[], base: Spelling): [string, Spelling] {
  const whole = BigInt(Math.round(value));
  let best: [string, Spelling] | undefined;
  for (const spelling of [...spellings, base]) {
    const factor = BigInt(spelling.factor);
    if (whole < factor || (whole * 1000n) % factor !== 0n) continue;
    const number = decimalText((whole * 1000n) / factor, -3);
    if (best === undefined || number.length < best[0].length) best = [number, spelling];
  }
  return best ?? [String(whole), base];
}
