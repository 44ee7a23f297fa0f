import { randomBytes } from "node:crypto";
import {
  accessSync,
  closeSync,
  constants,
  fsyncSync,
  openSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf, MachineError } from "../errors.js";
import { causeOf } from "./write-cause.js";

// libuv has no name for EDQUOT, which is 122 on Linux and 69 on macOS.
const DISK_FULL = ["ENOSPC", "EDQUOT", "Unknown system error -122", "Unknown system error -69"];
const NOT_YOURS = "If that folder was made under sudo, use sudo again, or work on a copy of it.";

export function isDiskFull(error: unknown): boolean {
  return DISK_FULL.includes(codeOf(error) ?? "");
}

/** A failed write, as the user should read it. */
export function writeFailure(path: string, error: unknown, ...hints: string[]): MachineError {
  if (isDiskFull(error))
    return new MachineError(`the disk is full: cannot write ${path}`, "Free some space there.", ...hints);
  const cure = codeOf(error) === "EACCES" ? [NOT_YOURS] : [];
  return new MachineError(`cannot write ${path}: ${causeOf(error)}`, ...cure, ...hints);
}

/** For a check ahead of long work whose result goes into that folder. */
export function requireWritable(dir: string): void {
  try {
    accessSync(dir, constants.W_OK);
  } catch (error) {
    throw writeFailure(dir, error);
  }
}

/** Readers see the old text or the new, never a part, whatever happens to the process or the disk. */
export function writeAtomically(path: string, content: string | Uint8Array): void {
  const temporary = join(dirname(path), `.${basename(path)}.${randomBytes(4).toString("hex")}.tmp`);
  let created = false;
  try {
    const file = openSync(temporary, "wx");
    created = true;
    try {
      writeFileSync(file, content);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(temporary, path);
  } catch (error) {
    if (created) rmSync(temporary, { force: true });
    throw writeFailure(path, error);
  }
  syncFolder(dirname(path));
}

/** Makes a new name in the folder survive a power cut. */
export function syncFolder(dir: string): void {
  try {
    const folder = openSync(dir, "r");
    try {
      fsyncSync(folder);
    } finally {
      closeSync(folder);
    }
  } catch {
    // Windows and some network file systems cannot sync a folder; the file itself is written.
  }
}
