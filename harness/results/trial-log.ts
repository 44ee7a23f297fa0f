import { closeSync, fdatasyncSync, ftruncateSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { syncFolder, writeFailure } from "./atomic-write.js";
import { RUN_FILES } from "./files.js";
import { parseTrial } from "./format.js";
import type { Trial } from "./trial.js";

const NEWLINE = 0x0a;
const KEPT = "Every trial before this one is kept, and `quicgap resume` completes the run.";

export interface TrialLog {
  /** Returns once the trial is on the disk. */
  append(trial: Trial): void;
  close(): void;
}

/** The trials in a log's bytes. A torn last line is ignored, and of two lines with one id the first counts. */
export function parseTrialLog(bytes: Buffer, path: string): Trial[] {
  const trials = new Map<string, Trial>();
  const lines = bytes.toString("utf8", 0, intactLength(bytes)).split("\n");
  for (const [index, line] of lines.entries()) {
    // Trimming also takes a byte order mark and a carriage return.
    const text = line.trim();
    if (text === "") continue;
    const trial = parseTrial(text, `${path} line ${index + 1}`);
    if (!trials.has(trial.id)) trials.set(trial.id, trial);
  }
  return [...trials.values()];
}

export function endsTorn(bytes: Buffer): boolean {
  return intactLength(bytes) < bytes.length;
}

/** Opens `trials.jsonl` for appending, and drops a torn last line. */
export function openTrialLog(dir: string): TrialLog {
  const path = join(dir, RUN_FILES.trials);
  let file: number | undefined;
  let length: number;
  let endsLine: boolean;
  try {
    file = openSync(path, "a+");
    const bytes = readFileSync(file);
    length = intactLength(bytes);
    endsLine = length === 0 || bytes[length - 1] === NEWLINE;
    if (length < bytes.length) ftruncateSync(file, length);
  } catch (error) {
    if (file !== undefined) closeSync(file);
    throw writeFailure(path, error);
  }
  syncFolder(dir);
  let torn = false;

  return {
    append(trial: Trial): void {
      if (file === undefined) throw new Error(`${path} is closed`);
      const line = `${endsLine ? "" : "\n"}${JSON.stringify(trial)}\n`;
      try {
        if (torn) ftruncateSync(file, length);
        torn = false;
        // This carries on after a short write, and so meets the error that caused it.
        writeFileSync(file, line);
        fdatasyncSync(file);
      } catch (error) {
        torn = !truncated(file, length);
        throw writeFailure(path, error, KEPT);
      }
      length += Buffer.byteLength(line);
      endsLine = true;
    },
    close(): void {
      if (file !== undefined) closeSync(file);
      file = undefined;
    },
  };
}

/** A copy-on-write file system may need space even to shorten a file. */
function truncated(file: number, length: number): boolean {
  try {
    ftruncateSync(file, length);
    return true;
  } catch {
    return false;
  }
}

/** The length without a last line that is not JSON. No part of an object is, so a whole line is never lost. */
function intactLength(bytes: Buffer): number {
  const end = bytes.findLastIndex((byte) => !" \t\r\n".includes(String.fromCharCode(byte)));
  if (end < 0) return bytes.length;
  const start = bytes.lastIndexOf(NEWLINE, end) + 1;
  try {
    JSON.parse(bytes.toString("utf8", start).trim());
    return bytes.length;
  } catch {
    return start;
  }
}
