import { createHash } from "node:crypto";
import { InputError } from "../errors.js";
import { readTrace } from "./read.js";
import type { ReadOptions, Trace } from "./trace.js";

/** A trace's file as it was when the study was read, whatever has happened to the original since. */
export interface TraceFile {
  /** Its path as messages give it. */
  readonly shownAs: string;
  readonly bytes: Uint8Array;
  readonly sha256: string;
}

interface Entry {
  readonly load: () => TraceFile;
  file?: TraceFile;
  readonly traces: Map<string, Trace>;
}

// By copy path. That follows from the content, so one store serves every study and run of the process.
const entries = new Map<string, Entry>();

export function traceFileOf(bytes: Uint8Array, shownAs: string): TraceFile {
  return { shownAs, bytes, sha256: createHash("sha256").update(bytes).digest("hex") };
}

/** `load` runs when the file is first needed, which for a report may be never. */
export function storeTrace(copyPath: string, load: () => TraceFile): void {
  entries.set(copyPath, { load, traces: new Map() });
}

function entryAt(copyPath: string): Entry {
  const entry = entries.get(copyPath);
  if (entry === undefined) throw new InputError(`the run has no record of its trace ${copyPath}`);
  return entry;
}

export function storedFile(copyPath: string): TraceFile {
  const entry = entryAt(copyPath);
  entry.file ??= entry.load();
  return entry.file;
}

export function storedTrace(copyPath: string, options: ReadOptions): Trace {
  const { traces } = entryAt(copyPath);
  const key = JSON.stringify([options.format, options.unit]);
  const { bytes, shownAs } = storedFile(copyPath);
  const trace = traces.get(key) ?? readTrace(bytes, shownAs, options);
  traces.set(key, trace);
  return trace;
}
