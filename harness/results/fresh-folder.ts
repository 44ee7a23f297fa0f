import { accessSync, constants, lstatSync, statfsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { codeOf, InputError } from "../errors.js";
import { requireLastingPlace } from "../machine/lasting-place.js";
import { RUN_FILES, SUITE_HEADER } from "./files.js";
import { causeOf } from "./write-cause.js";

const CHOOSE_ANOTHER = "Choose another folder with --out.";
/** procfs and sysfs tell root that it may write, and then create nothing. */
const KERNEL_FILE_SYSTEMS = [0x9fa0, 0x62656572];
const LONGEST_NAME_BYTES = 255;

/** Throws unless a new run could be written to `dir` without harming anything. It creates nothing. */
export function requireFreshFolder(dir: string): void {
  if (dir === "") throw new InputError('"" is not the name of a folder', CHOOSE_ANOTHER);
  try {
    const target = resolve(dir);
    let nearest = target;
    while (!exists(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
    if (!statSync(nearest).isDirectory()) {
      if (nearest !== target) throw unusableFolder(dir, `"${nearest}" is a file`);
      throw new InputError(`"${dir}" is a file, not a folder`, CHOOSE_ANOTHER);
    }
    requireLastingPlace(target);
    if (nearest === target) requireNoRunFiles(dir);
    accessSync(nearest, constants.W_OK | constants.X_OK);
    if (KERNEL_FILE_SYSTEMS.includes(statfsSync(nearest).type)) {
      throw unusableFolder(dir, "that file system belongs to the kernel");
    }
    if (target.split(/[/\\]/).some((name) => Buffer.byteLength(name) > LONGEST_NAME_BYTES)) {
      throw unusableFolder(dir, "its name is too long");
    }
  } catch (error) {
    throw error instanceof InputError ? error : unusableFolder(dir, folderCauseOf(error));
  }
}

/** Missing folders are made, so only a link can be what is missing. */
export function folderCauseOf(error: unknown): string {
  return codeOf(error) === "ENOENT" ? "a symbolic link in its path leads nowhere" : causeOf(error);
}

export function unusableFolder(dir: string, cause: string): InputError {
  return new InputError(`cannot write a run to "${dir}": ${cause}`, CHOOSE_ANOTHER);
}

export function occupiedFolder(dir: string): InputError {
  return new InputError(
    `"${dir}" already holds a run`,
    `${CHOOSE_ANOTHER} \`quicgap resume\` finishes an interrupted run, and \`quicgap report\` shows one again.`,
  );
}

function requireNoRunFiles(dir: string): void {
  const present = Object.values(RUN_FILES).filter((name) => exists(join(dir, name)));
  if (present.includes(RUN_FILES.header) || exists(join(dir, SUITE_HEADER))) throw occupiedFolder(dir);
  if (present.length > 0) {
    throw new InputError(`"${dir}" holds ${present.join(", ")}, which a run would overwrite`, CHOOSE_ANOTHER);
  }
}

/** True also for a symbolic link that leads nowhere. */
function exists(path: string): boolean {
  try {
    lstatSync(path);
    return true;
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return false;
    throw error;
  }
}
