import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, InputError, MachineError, messageOf } from "../errors.js";
import { quoted } from "../study/quoted.js";
import { libraryFolder } from "./library.js";

export interface LibraryFile {
  /** Inside the entry's folder; empty for an entry that is one file. */
  readonly path: string;
  readonly bytes: Uint8Array;
}

export type Outcome = "stored" | "unchanged" | "replaced";

export function nameTaken(name: string): InputError {
  return new InputError(
    `the library already has ${quoted(name)}, with other content`,
    `It is at ${join(libraryFolder(), name)}. Pass --force to replace it.`,
  );
}

function isSame(one: string, other: string): boolean {
  const isFolder = statSync(one).isDirectory();
  if (statSync(other, { throwIfNoEntry: false })?.isDirectory() !== isFolder) return false;
  if (!isFolder) return readFileSync(one).equals(readFileSync(other));
  const names = readdirSync(one);
  return (
    names.length === readdirSync(other).length &&
    names.every((name) => isSame(join(one, name), join(other, name)))
  );
}

/** Puts the files under one name, all of them or none. `files` may throw to call it off. */
export function storeInLibrary(name: string, files: Iterable<LibraryFile>, mayReplace: boolean): Outcome {
  let work: string | undefined;
  try {
    mkdirSync(libraryFolder(), { recursive: true });
    work = mkdtempSync(join(libraryFolder(), ".unfinished-"));
    const [fresh, target] = [join(work, "new"), join(libraryFolder(), name)];
    for (const { path, bytes } of files) {
      mkdirSync(dirname(join(fresh, path)), { recursive: true });
      writeFileSync(join(fresh, path), bytes, { flush: true });
    }
    const isTaken = existsSync(target);
    if (isTaken) {
      if (isSame(fresh, target)) return "unchanged";
      if (!mayReplace) throw nameTaken(name);
      // A rename cannot replace a folder that holds anything.
      renameSync(target, join(work, "old"));
    }
    renameSync(fresh, target);
    return isTaken ? "replaced" : "stored";
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    throw new MachineError(
      `the library of traces cannot be written: ${messageOf(error)}`,
      "Set QUICGAP_HOME to a folder of your own.",
    );
  } finally {
    if (work !== undefined) rmSync(work, { recursive: true, force: true });
  }
}
