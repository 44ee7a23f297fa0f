import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { InputError } from "../errors.js";
import { readFailureOf } from "../saved-file.js";
import { labelBytes } from "../study/units.js";

export const MOST_TRACE_BYTES = 50_000_000;
const CHUNK_BYTES = 65_536;

export function checkTraceSize(name: string, sizeBytes: number): void {
  if (sizeBytes <= MOST_TRACE_BYTES) return;
  throw new InputError(
    `${name}: too large for a trace, whose limit is ${labelBytes(MOST_TRACE_BYTES)}`,
    "Cut it shorter, or average it into fewer rows.",
  );
}

function readWithinLimit(path: string, file: number): Buffer {
  checkTraceSize(path, fstatSync(file).size);
  const chunk = Buffer.alloc(CHUNK_BYTES);
  const chunks: Buffer[] = [];
  let length = 0;
  for (let count = readSync(file, chunk); count > 0; count = readSync(file, chunk)) {
    length += count;
    // A pipe has no size to ask for.
    checkTraceSize(path, length);
    chunks.push(Buffer.from(chunk.subarray(0, count)));
  }
  return Buffer.concat(chunks);
}

export function readTraceBytes(path: string): Buffer {
  try {
    const file = openSync(path, "r");
    try {
      return readWithinLimit(path, file);
    } finally {
      closeSync(file);
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${path}: cannot read the trace: ${readFailureOf(error)}`);
  }
}
