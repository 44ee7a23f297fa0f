import { closeSync, openSync, readSync } from "node:fs";
import { InputError } from "../errors.js";
import { encodingOf, readFailureOf } from "../saved-file.js";
import { errorAt } from "./draft.js";
import { labelBytes } from "./units.js";

export const MOST_FILE_BYTES = 1_000_000;

export function lineIn(path: string, line: number): string {
  return `${path}, line ${line}`;
}

// Reads up to the limit rather than asking for the size, which a pipe does not have.
function readStart(path: string, mostBytes: number): Buffer {
  const buffer = Buffer.alloc(mostBytes);
  const file = openSync(path, "r");
  try {
    let length = 0;
    for (;;) {
      const count = readSync(file, buffer, length, mostBytes - length, null);
      length += count;
      if (count === 0 || length === mostBytes) return buffer.subarray(0, length);
    }
  } finally {
    closeSync(file);
  }
}

function isEncodedIn(encoding: string, bytes: Buffer): boolean {
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/** A study file's text with plain line ends, in whichever Unicode form an editor saved it. */
export function readStudyText(path: string): string {
  let bytes: Buffer;
  try {
    bytes = readStart(path, MOST_FILE_BYTES + 1);
  } catch (error) {
    throw new InputError(`${path}: cannot read the study file: ${readFailureOf(error)}`);
  }
  if (bytes.length > MOST_FILE_BYTES) {
    throw new InputError(
      `${path}: too large for a study file, whose limit is ${labelBytes(MOST_FILE_BYTES)}`,
    );
  }
  const encoding = encodingOf(bytes);
  const text = new TextDecoder(encoding).decode(bytes).replace(/\r{1,2}\n|\r/g, "\n");
  const placeOf = (index: number): { where: string } => ({
    where: lineIn(path, text.slice(0, index).split("\n").length),
  });
  const control = text.search(/(?![\t\n\u0085])\p{Cc}/u);
  if (control >= 0) {
    throw errorAt(
      placeOf(control),
      "binary data or a control character",
      "A study file is YAML or JSON text.",
    );
  }
  if (!isEncodedIn(encoding, bytes)) {
    const problem = `a character that is not valid ${encoding.toUpperCase()}`;
    throw errorAt(placeOf(text.indexOf("\ufffd")), problem, "Save the file as UTF-8.");
  }
  // Text copied from a web page is often indented with no-break spaces.
  return text.replace(/(?<=^|\n)[ \u00a0]+/g, (indent) => " ".repeat(indent.length));
}
