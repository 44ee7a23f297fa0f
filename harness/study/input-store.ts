import { createHash } from "node:crypto";
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { InputError } from "../errors.js";
import { wholeLevel } from "./input-level.js";

/** A file that a study names, as it was when it was last checked. */
export interface InputFile {
  readonly level: string;
  /** Absolute. */
  readonly path: string;
  /** Of its bytes alone. */
  readonly sha256: string;
  readonly stamp: string | undefined;
}

const BLOCK_BYTES = 1 << 20;

// By level. That follows from the content, so one store serves every study and run of the process.
const entries = new Map<string, { readonly load: () => InputFile; file: InputFile | undefined }>();
const hashes = new Map<string, string>();

/** Differs once the file has been written to or replaced. Undefined where it is out of reach. */
export function stampOf(path: string): string | undefined {
  try {
    const { dev, ino, size, mtimeNs, ctimeNs } = statSync(path, { bigint: true });
    return [dev, ino, size, mtimeNs, ctimeNs].join();
  } catch {
    return undefined;
  }
}

function hashBlocks(path: string): string {
  const hash = createHash("sha256");
  const block = Buffer.allocUnsafe(BLOCK_BYTES);
  const file = openSync(path, "r");
  try {
    for (let count = readSync(file, block); count > 0; count = readSync(file, block))
      hash.update(block.subarray(0, count));
  } finally {
    closeSync(file);
  }
  return hash.digest("hex");
}

/** A file of many GB is read once, however many levels name it. */
export function sha256Of(path: string): string {
  const key = JSON.stringify([path, stampOf(path)]);
  const sha256 = hashes.get(key) ?? hashBlocks(path);
  hashes.set(key, sha256);
  return sha256;
}

/** `load` checks the file when it is first needed, which for a report is never, and whenever it was touched. */
export function storeInput(level: string, load: () => InputFile, file?: InputFile): void {
  entries.set(level, { load, file });
}

export function storedInput(level: string): InputFile {
  const entry = entries.get(wholeLevel(level));
  if (entry === undefined) throw new InputError(`the run has no record of its file ${level}`);
  if (entry.file === undefined || entry.file.stamp !== stampOf(entry.file.path)) entry.file = entry.load();
  return entry.file;
}
