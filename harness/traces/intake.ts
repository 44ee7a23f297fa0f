import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../errors.js";
import type { Member } from "../study/factor.js";
import { quoted } from "../study/quoted.js";
import { copyPathText, parseCopyPath } from "./copy-path.js";
import { groupFiles } from "./group-files.js";
import { readTraceBytes } from "./read.js";
import { storeTrace, type TraceFile, traceFileOf } from "./store.js";

/** The copy path of a trace or a group that is now in the store. */
export interface Intake {
  readonly level: string;
  readonly members?: readonly Member[];
}

/** A name that reads back the same from a study file, and on a system that stores accents otherwise. */
function plainName(name: string): string {
  return name.normalize("NFC").replace(/[\p{Cc}\p{Cs}\\]|^\s|\s$/gu, "_");
}

function takeFile(name: string, isBuiltIn: boolean, file: TraceFile): Intake {
  const level = copyPathText({ hash: file.sha256, isBuiltIn, name });
  storeTrace(level, () => file);
  return { level };
}

function takeGroup(name: string, isBuiltIn: boolean, files: readonly [string, TraceFile][]): Intake {
  const sorted = files.toSorted(([a], [b]) => (a < b ? -1 : 1));
  const twin = sorted.find(([member], index) => member === sorted[index - 1]?.[0]);
  if (twin)
    throw new InputError(`two traces of ${quoted(name)} are called ${quoted(twin[0])}`, "Rename one.");
  const hash = createHash("sha256")
    .update(JSON.stringify(sorted.map(([member, { sha256 }]) => [member, sha256])))
    .digest("hex");
  const members = sorted.map(([member, file]) => {
    const level = copyPathText({ hash, isBuiltIn, name, member });
    storeTrace(level, () => file);
    return { name: member, level };
  });
  return { level: copyPathText({ hash, isBuiltIn, name }), members };
}

/** Takes a file or a folder into the store. `path` is absolute. */
export function takePath(path: string, shownAs: string): Intake {
  const name = plainName(basename(path));
  // A run's copy of a built-in link is still that link, with its RTT and queue.
  const isBuiltIn = parseCopyPath(`traces/${basename(dirname(path))}/${name}`)?.isBuiltIn ?? false;
  if (!statSync(path).isDirectory())
    return takeFile(name, isBuiltIn, traceFileOf(readTraceBytes(path), shownAs));
  const files = groupFiles(path, shownAs).map((inner): [string, TraceFile] => [
    inner.split("/").map(plainName).join("/"),
    traceFileOf(readTraceBytes(join(path, inner)), join(shownAs, inner)),
  ]);
  return takeGroup(name, isBuiltIn, files);
}

function filesAt(paths: readonly string[]): [string, TraceFile][] {
  return paths.map((path) => [basename(path), traceFileOf(readTraceBytes(path), basename(path))]);
}

/** A group of files that share no folder. */
export function takeFiles(name: string, paths: readonly string[]): Intake {
  return takeGroup(name, false, filesAt(paths));
}

export function takeBuiltIn(name: string, paths: readonly string[]): Intake {
  const files = filesAt(paths);
  const [only, ...rest] = files;
  return only && rest.length === 0 ? takeFile(name, true, only[1]) : takeGroup(name, true, files);
}
