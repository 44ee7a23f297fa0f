import { InputError } from "../errors.js";
import { encodingOf } from "../saved-file.js";
import { lineIn } from "../study/file-text.js";

/** A trace file as text with plain line ends. `name` is for messages. */
export interface TraceText {
  readonly name: string;
  readonly text: string;
}

export interface Line {
  /** From 1. */
  readonly number: number;
  /** Where it starts in the text. */
  readonly offset: number;
  readonly text: string;
}

// A spreadsheet's #DIV/0! or #N/A is a bad cell, not a comment.
export const COMMENT = /^[ \t]*"?(?:#(?!DIV\/0!|N\/A|[A-Z]{3,5}[!?])|\/\/|%|```)/;

export function errorOnLine(name: string, line: number, problem: string, ...hints: string[]): InputError {
  return new InputError(`${lineIn(name, line)}: ${problem}`, ...hints);
}

export function lineNumberAt(text: string, offset: number): number {
  let line = 1;
  for (let end = text.indexOf("\n"); end >= 0 && end < offset; end = text.indexOf("\n", end + 1)) line += 1;
  return line;
}

/** The lines that hold more than the separators of a spreadsheet's empty row. */
export function* filledLines(
  text: string,
  from: Omit<Line, "text"> = { number: 1, offset: 0 },
): Generator<Line> {
  for (let { number, offset } = from; offset < text.length; number += 1) {
    const lineEnd = text.indexOf("\n", offset);
    const end = lineEnd < 0 ? text.length : lineEnd;
    const line = text.slice(offset, end);
    if (/[^\s,;|"]/.test(line)) yield { number, offset, text: line };
    offset = end + 1;
  }
}

function decode(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  if (encoding !== "utf-8") return new TextDecoder(encoding).decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // Excel's plain "CSV" is in a Windows code page, all of which agree on digits and separators.
    return Buffer.from(bytes).toString("latin1");
  }
}

export function decodeTrace(bytes: Uint8Array, name: string): TraceText {
  const text = decode(bytes)
    .replace(/\r{1,2}\n|\r/g, "\n")
    .replace(/[\u00a0\u2009\u202f]/g, " ")
    // biome-ignore lint/suspicious/noControlCharactersInRegex: joined files have inner marks, and DOS ends one with Ctrl-Z
    .replace(/[\ufeff\u200b]|\x1a\n?$/g, "");
  const control = text.search(/[^\t\n -\uffff]/);
  if (control >= 0) {
    throw errorOnLine(
      name,
      lineNumberAt(text, control),
      "binary data or a control character",
      "A trace is text. Unpack an archive first, and save a workbook as CSV.",
    );
  }
  return { name, text };
}
