import { randomBytes } from "node:crypto";
import { existsSync, linkSync, lstatSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { create } from "tar";
import { InputError } from "../errors.js";
import { isDiskFull, writeFailure } from "../results/atomic-write.js";
import { causeOf } from "../results/write-cause.js";

/** A .tar.gz of the folder. `portable` keeps owners, devices and inodes out of its headers. */
export function archiveOf(folder: string): Promise<Buffer> {
  const options = { cwd: dirname(folder), gzip: { level: 9 }, portable: true };
  // To tar, a name that starts with "@" is another archive to copy from.
  return create(options, [basename(folder).replace(/^@/, "./@")]).concat();
}

/** Throws unless `path` is free. */
export function requireFreePath(path: string): void {
  let isTaken: boolean;
  try {
    isTaken = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    throw unusable(path, error);
  }
  if (isTaken)
    throw new InputError(`${path} exists already`, "Remove it, or name another file after --bundle.");
}

function unusable(path: string, error: unknown): InputError {
  return new InputError(`cannot write ${path}: ${causeOf(error)}`, "Name another file after --bundle.");
}

/** The file appears whole or not at all, and replaces none. */
export function writeNewFile(path: string, content: Uint8Array): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
  } catch (error) {
    throw unusable(path, error);
  }
  const temporary = `${path}.${randomBytes(4).toString("hex")}`;
  try {
    writeFileSync(temporary, content, { flag: "wx", flush: true });
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw isDiskFull(error) ? writeFailure(path, error) : unusable(path, error);
  }
  try {
    linkSync(temporary, path);
  } catch {
    // Either the name has been taken meanwhile, or the file system has no hard links.
    requireFreePath(path);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}
