import { accessSync, constants, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../../harness/errors.js";
import { readFailureOf } from "../../../harness/saved-file.js";
import { quoted } from "../../../harness/study/quoted.js";
import type { ByteRange } from "./attributes.js";

/** The file's size, or why it cannot be served. */
function sizeOrFault(path: string): number | string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats === undefined) return "is missing";
    if (!stats.isFile()) return "is not a regular file";
    accessSync(path, constants.R_OK);
    return stats.size === 0 ? "is empty" : stats.size;
  } catch (error) {
    return `cannot be read: ${readFailureOf(error)}`;
  }
}

function inOtherCase(folder: string, path: string): string | undefined {
  let found = "";
  try {
    for (const part of path.split("/")) {
      const names = readdirSync(join(folder, found));
      const name = names.includes(part) ? part : names.find((it) => it.toLowerCase() === part.toLowerCase());
      if (name === undefined) return undefined;
      found = join(found, name);
    }
  } catch {
    return undefined;
  }
  return found === path ? undefined : found;
}

export function measureFiles(folder: string, paths: Iterable<string>): Map<string, number> {
  const sizes = new Map<string, number>();
  const faults: [path: string, fault: string][] = [];
  for (const path of new Set(paths)) {
    const size = sizeOrFault(join(folder, path));
    if (typeof size === "number") sizes.set(path, size);
    else faults.push([path, size]);
  }
  if (faults[0] === undefined) return sizes;
  const [path, fault] = faults[0];
  const rest = faults.length > 1 ? ` (and ${faults.length - 1} more cannot be served)` : "";
  const similar = inOtherCase(folder, path);
  throw new InputError(
    `the segment ${quoted(path)} ${fault}${rest}`,
    similar === undefined
      ? "Every file that the manifest names must lie, whole and readable, in its folder or below."
      : `There is ${quoted(similar)}, which differs in letter case. Rename it, or correct the manifest.`,
  );
}

export function rangeWithin([first, last]: ByteRange, path: string, fileBytes: number): [number, number] {
  if ((last ?? first) < fileBytes) return [first, last ?? fileBytes - 1];
  throw new InputError(
    `the byte range ${first}-${last ?? ""} lies beyond the end of ${quoted(path)}, which has ${fileBytes} bytes`,
    "The file is cut short, or the manifest was made for another. Copy or package it again.",
  );
}
