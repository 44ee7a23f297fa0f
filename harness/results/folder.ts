import {
  closeSync,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, InputError } from "../errors.js";
import { isDiskFull, writeAtomically, writeFailure } from "./atomic-write.js";
import { RUN_FILES, SUITE_HEADER } from "./files.js";
import { parseHeader } from "./format.js";
import { folderCauseOf, occupiedFolder, requireFreshFolder, unusableFolder } from "./fresh-folder.js";
import type { Run, RunHeader } from "./run.js";
import { parseTrialLog } from "./trial-log.js";

export { requireFreshFolder } from "./fresh-folder.js";
export { openTrialLog, type TrialLog } from "./trial-log.js";

/**
 * Starts a run with no trials. Of several processes that race for one folder, one succeeds. `copies` and `links`,
 * by their paths within the folder, are on disk before the header, so that whatever is a run can be resumed.
 * So is what `fill` writes. Returns the links that the file system could not hold.
 */
export function createRun(
  dir: string,
  header: RunHeader,
  copies: ReadonlyMap<string, Uint8Array> = new Map(),
  links: ReadonlyMap<string, string> = new Map(),
  fill?: () => void,
): string[] {
  requireFreshFolder(dir);
  const log = join(dir, RUN_FILES.trials);
  try {
    mkdirSync(dir, { recursive: true });
    // The empty log is the claim: exclusive creation works on every file system, unlike a hard link.
    closeSync(openSync(log, "wx"));
  } catch (error) {
    if (codeOf(error) === "EEXIST") throw occupiedFolder(dir);
    throw isDiskFull(error) ? writeFailure(log, error) : unusableFolder(dir, folderCauseOf(error));
  }
  try {
    const unlinked = placeFiles(dir, copies, links);
    fill?.();
    writeHeader(dir, header);
    return unlinked;
  } catch (error) {
    rmSync(log, { force: true });
    throw error;
  }
}

export function writeHeader(dir: string, header: RunHeader): void {
  writeAtomically(join(dir, RUN_FILES.header), `${JSON.stringify(header, null, 2)}\n`);
}

/** Returns the links that the file system could not hold. */
export function placeFiles(
  dir: string,
  copies: ReadonlyMap<string, Uint8Array | string>,
  links: ReadonlyMap<string, string>,
): string[] {
  for (const [path, bytes] of copies) writeCopy(join(dir, path), bytes);
  return [...links].flatMap(([path, target]) => (makeLink(join(dir, path), target) ? [] : [path]));
}

function makeFolderOf(path: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
  } catch (error) {
    throw writeFailure(path, error);
  }
}

function writeCopy(path: string, bytes: Uint8Array | string): void {
  makeFolderOf(path);
  writeAtomically(path, bytes);
}

function makeLink(path: string, target: string): boolean {
  makeFolderOf(path);
  try {
    const present = lstatSync(path, { throwIfNoEntry: false });
    // A file in this place may be the original itself.
    if (present?.isFile()) return true;
    if (present?.isSymbolicLink()) rmSync(path);
    symlinkSync(target, path);
    return true;
  } catch (error) {
    if (isDiskFull(error)) throw writeFailure(path, error);
    // File systems without links differ in the error that they give.
    return false;
  }
}

/** Reads and checks a run, finished or not. It changes nothing, so a run in progress may be read too. */
export function readRun(dir: string): Run {
  const headerPath = join(dir, RUN_FILES.header);
  const headerBytes = readIfPresent(headerPath);
  if (headerBytes === undefined) {
    throw new InputError(
      `"${dir}" is not a run: ${whyNoRun(dir)}`,
      `Name the folder that a study wrote: the one with ${RUN_FILES.header} in it.`,
    );
  }
  const header = parseHeader(headerBytes.toString("utf8").replace(/^\uFEFF/, ""), headerPath);
  const logPath = join(dir, RUN_FILES.trials);
  return { header, trials: parseTrialLog(readIfPresent(logPath) ?? Buffer.alloc(0), logPath) };
}

function whyNoRun(dir: string): string {
  if (!existsSync(dir)) return "there is no such folder";
  if (existsSync(join(dir, SUITE_HEADER))) return "it is a suite, whose runs are the folders in it";
  return statSync(dir).isDirectory() ? `it has no ${RUN_FILES.header}` : "it is a file";
}

export function readIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw new InputError(`cannot read ${path}: ${folderCauseOf(error)}`);
  }
}
