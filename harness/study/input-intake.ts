import { createHash } from "node:crypto";
import { accessSync, constants, existsSync, lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { codeOf, InputError } from "../errors.js";
import { readFailureOf } from "../saved-file.js";
import { inputLevelText, parseInputLevel } from "./input-level.js";
import { type InputFile, sha256Of, stampOf, storeInput } from "./input-store.js";
import { quoted } from "./quoted.js";

export interface InputKind {
  /** What messages call such a file: "manifest". */
  readonly noun: string;
  /** A folder is known by what `inspect` returns alone. */
  readonly takesFolders?: boolean;
  /** Throws an `InputError` for a bad file. What it returns joins the hash. */
  inspect?(path: string, shownAs: string): string | undefined;
}

function whyUnusable(path: string): string | undefined {
  const stats = statSync(path);
  if (stats.isDirectory()) return "is a folder, not a file";
  if (!stats.isFile()) return "is a pipe or a device, not a file that can be read again for each trial";
  accessSync(path, constants.R_OK);
  return stats.size === 0 ? "is empty" : undefined;
}

function readInput(kind: InputKind, path: string, name: string, shownAs: string): InputFile {
  const subject = `the ${kind.noun} ${quoted(shownAs)}`;
  const stamp = stampOf(path);
  try {
    const isFolder = kind.takesFolders && statSync(path).isDirectory();
    const reason = isFolder ? undefined : whyUnusable(path);
    if (reason !== undefined) throw new InputError(`${subject} ${reason}`);
    // Inspected first, so that a refusal does not wait for the hash.
    const facts = kind.inspect?.(path, shownAs);
    const sha256 = isFolder
      ? createHash("sha256")
          .update(facts ?? "")
          .digest("hex")
      : sha256Of(path);
    const hash =
      facts === undefined ? sha256 : createHash("sha256").update(sha256).update(facts).digest("hex");
    return { level: inputLevelText({ hash, name }), path, sha256, stamp };
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    throw new InputError(`cannot read ${subject}: ${readFailureOf(error)}`);
  }
}

/** One step only: the original may be a link too, and the files that belong to it are beside that one. */
function targetOf(path: string): string | undefined {
  try {
    return lstatSync(path).isSymbolicLink()
      ? resolve(realpathSync(dirname(path)), readlinkSync(path))
      : undefined;
  } catch {
    return undefined;
  }
}

/** The level that a path stands for, if it is a link in a run's folder, with or without its original. */
export function linkedLevel(path: string): string | undefined {
  const level = path.split(sep).slice(-3).join("/");
  return parseInputLevel(level) && targetOf(path) !== undefined ? level : undefined;
}

/** `sha256` is the one that the run recorded, where that is at hand. */
function readLinked(kind: InputKind, link: string, level: string, sha256?: string): InputFile {
  const target = targetOf(link);
  const path = target ?? link;
  const refusal = (problem: string, ...causes: string[]): InputError =>
    new InputError(
      `the run's ${kind.noun} ${problem}: ${link}`,
      ...causes,
      target === undefined
        ? "Put a symbolic link to the original there (ln -s)."
        : `That is a link to ${target}. Put the original back, or point the link at it (ln -sf).`,
      ...(sha256 === undefined ? [] : [`Its SHA-256 is ${sha256}.`]),
      "`quicgap report` works without it. To measure another file, start a new run with that file's own path.",
    );
  if (!existsSync(path)) throw refusal("is missing");
  let file: InputFile;
  try {
    file = readInput(kind, path, basename(link), path);
  } catch (error) {
    throw error instanceof InputError ? refusal("cannot be used", error.message, ...error.hints) : error;
  }
  if (sha256 === file.sha256 && file.level !== level)
    throw refusal("has changed", "The file itself is as it was, but not what it refers to.");
  if (file.level !== level || (sha256 ?? file.sha256) !== file.sha256) throw refusal("has changed");
  return file;
}

/** Takes a file into the store, and gives its level. `path` is absolute. */
export function takeInput(kind: InputKind, path: string, shownAs: string): string {
  const linked = linkedLevel(path);
  const name = basename(path);
  const file = linked === undefined ? readInput(kind, path, name, shownAs) : readLinked(kind, path, linked);
  // These messages may become a trial's error, so they hold no path of the machine.
  const reload = (): InputFile => {
    const now = existsSync(file.path) ? readInput(kind, file.path, name, name) : undefined;
    if (now?.level === file.level) return now;
    throw new InputError(
      `the ${kind.noun} ${quoted(name)} ${now ? "has changed" : "has gone"} since the study was read`,
      "Put it back as it was, or start a new run.",
    );
  };
  storeInput(file.level, reload, file);
  return file.level;
}

/** Makes a run's link the source of a level. It reads nothing yet. */
export function openInputLink(kind: InputKind, runDir: string, level: string, sha256: string): void {
  storeInput(level, () => readLinked(kind, resolve(join(runDir, level)), level, sha256));
}
