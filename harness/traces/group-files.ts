import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../errors.js";
import { folderCauseOf } from "../results/fresh-folder.js";
import { quoted } from "../study/quoted.js";
import { labelBytes } from "../study/units.js";

const MOST_GROUP_FILES = 10_000;
/** A run holds its traces in memory. */
const MOST_GROUP_BYTES = 500e6;

const IGNORED = /^\.|^readme($|[._ -])/i;

/** The paths within a folder of the files that make its group, in an order that no locale changes. */
export function groupFiles(folder: string, shownAs: string): string[] {
  const files: string[] = [];
  const visited = new Set<string>();
  let bytes = 0;
  const visit = (inner: string): void => {
    const path = join(folder, inner);
    const stats = statSync(path);
    if (stats.isDirectory()) {
      // A symbolic link may lead back up.
      if (visited.has(realpathSync(path))) return;
      visited.add(realpathSync(path));
      for (const name of readdirSync(path).sort()) if (!IGNORED.test(name)) enter(join(inner, name));
      return;
    }
    if (!stats.isFile()) throw new InputError(`${quoted(join(shownAs, inner))} is not a plain file`);
    files.push(inner);
    bytes += stats.size;
    if (files.length <= MOST_GROUP_FILES && bytes <= MOST_GROUP_BYTES) return;
    throw new InputError(
      `${quoted(shownAs)} is too large for a group of traces`,
      `The limit is ${MOST_GROUP_FILES.toLocaleString("en-US")} files and ${labelBytes(MOST_GROUP_BYTES)}. Name a folder within it.`,
    );
  };
  const enter = (inner: string): void => {
    try {
      visit(inner);
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw new InputError(`cannot read ${quoted(join(shownAs, inner))}: ${folderCauseOf(error)}`);
    }
  };
  enter("");
  if (files.length > 0) return files;
  throw new InputError(
    `the folder ${quoted(shownAs)} holds no trace`,
    "Hidden files and READMEs do not count.",
  );
}
