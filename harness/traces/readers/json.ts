import { messageOf } from "../../errors.js";
import { quoted } from "../../study/quoted.js";
import { COMMENT, errorOnLine, filledLines, lineNumberAt, type TraceText } from "../file-text.js";

/** V8 gives a position, or quotes the text from ten characters before the fault, or says that it ends early. */
function offsetOfFault(json: string, message: string): number {
  const position = /at position (\d+)/.exec(message)?.[1];
  if (position !== undefined) return Number(position);
  const [, cut, excerpt] = /, (\.{3})?"(.*)"(?:\.{3})? is not valid/s.exec(message) ?? [];
  return excerpt === undefined ? json.trimEnd().length : json.indexOf(excerpt) + (cut ? 10 : 0);
}

/** Nothing for text that does not open as JSON, below any comments. */
export function parseIfJson({ name, text }: TraceText): unknown {
  for (const line of filledLines(text)) {
    if (COMMENT.test(line.text)) continue;
    // A title in square brackets is not a list.
    if (!/^\s*(?:\{|\[\s*(?:[{[\]"]|[\d.]+\s*,|$))/.test(line.text)) return undefined;
    try {
      return JSON.parse(text.slice(line.offset));
    } catch (error) {
      const offset = line.offset + offsetOfFault(text.slice(line.offset), messageOf(error));
      const cause = messageOf(error).replace(/(?: in JSON)? at position.*|, (?:\.{3})?".*/s, "");
      throw errorOnLine(
        name,
        lineNumberAt(text, offset),
        `not valid JSON: ${quoted(cause)}`,
        "Correct it there. The file must hold one whole JSON value.",
      );
    }
  }
  return undefined;
}

/** The member of an object whose key is `key` in any letter case. */
export function memberOf(value: unknown, key: string): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
  const members = value as Record<string, unknown>;
  return members[key] ?? Object.entries(members).find(([name]) => name.toLowerCase() === key)?.[1];
}

/** One entry of a JSON list. JSON.parse keeps no places, so its line is found by counting `opening`. */
export interface Entry {
  readonly source: TraceText;
  readonly value: unknown;
  readonly kind: string;
  readonly index: number;
  readonly opening: RegExp;
}

function lineOf({ source, index, opening }: Entry): number {
  let seen = 0;
  for (const match of source.text.matchAll(opening)) {
    if (seen === index) return lineNumberAt(source.text, match.index);
    seen += 1;
  }
  return 1;
}

/** A member that must be a number from 0. */
export function amountIn(entry: Entry, key: string): number {
  const member = memberOf(entry.value, key);
  const amount = typeof member === "string" && member.trim() !== "" ? Number(member) : member;
  if (typeof amount === "number" && amount >= 0 && amount <= Number.MAX_SAFE_INTEGER) return amount;
  let problem = `${key} is missing`;
  if (typeof amount === "number" && !Number.isNaN(amount)) {
    problem = `${key} ${quoted(String(member))} is ${amount < 0 ? "negative" : "too large"}`;
  } else if (member !== undefined && member !== null) {
    problem = `${key}${typeof member === "object" ? "" : ` ${quoted(String(member))}`} is not a number`;
  }
  const where = `${entry.kind} ${entry.index + 1}`;
  throw errorOnLine(
    entry.source.name,
    lineOf(entry),
    `in ${where}, ${problem}`,
    `Correct or delete that ${entry.kind}.`,
  );
}
