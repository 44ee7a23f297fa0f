import { statSync } from "node:fs";
import { codeOf, InputError } from "../errors.js";
import type { Factor, Member } from "./factor.js";
import { type InputKind, linkedLevel, openInputLink, takeInput } from "./input-intake.js";
import { parseInputLevel } from "./input-level.js";
import { storedInput } from "./input-store.js";
import { nearest } from "./nearest.js";
import { quoted } from "./quoted.js";
import { pathOf, whereSought } from "./typed-path.js";

export interface InputDeclaration
  extends InputKind,
    Pick<Factor<string>, "name" | "help" | "defaults" | "only" | "axis"> {
  /** Built-in levels, each with its label. They are read in any letter case, and tried before paths. */
  readonly words?: Readonly<Record<string, string>>;
  /** More of those, too many for help to list. */
  readonly moreWords?: Readonly<Record<string, string>>;
  /** Files that the user has put away under names. Those are tried after paths. */
  readonly library?: { pathOf(name: string): string | undefined; names(): string[] };
  /** For levels that may stand for several. `key` names a member in a cell's `factors`. */
  readonly groups?: { readonly key: string; membersOf(level: string): Member[] | undefined };
}

/** True also for what cannot be opened, so that the error is about that. */
function namesSomething(text: string, folder: string): boolean {
  if (text === "") return false;
  const path = pathOf(text, folder);
  try {
    statSync(path);
    return true;
  } catch (error) {
    return codeOf(error) === "EACCES" || linkedLevel(path) !== undefined;
  }
}

function refusalOf(
  { noun, words = {}, moreWords = {}, library }: InputDeclaration,
  text: string,
  folder: string,
): InputError {
  const known = [...Object.keys(words), ...(library?.names() ?? [])];
  const guess = nearest(text, [...known, ...Object.keys(moreWords)]);
  const suggestion = guess === undefined ? [] : [`Did you mean ${quoted(guess)}?`];
  if (known.length === 0 || /[/.]/.test(text)) {
    return new InputError(`there is no ${noun} ${quoted(text)}`, ...whereSought(text, folder), ...suggestion);
  }
  return new InputError(
    `unknown ${noun} ${quoted(text)}: it is not built in, and no file has that name`,
    ...suggestion,
    `Give the path of a file, or one of: ${known.join(", ")}.`,
  );
}

/** A factor whose levels are words, or files that a run links to and does not copy. Its defaults are words. */
export function inputFactor(declaration: InputDeclaration): Factor<string> {
  const { name, help, defaults, only, axis, noun, library, groups } = declaration;
  const labels = new Map(Object.entries({ ...declaration.words, ...declaration.moreWords }));
  const words = [...labels.keys()];
  const wordIn = (text: string): string | undefined =>
    words.find((word) => word.toLowerCase() === text.trim().toLowerCase());
  // A file that is called like a word keeps the `./` that told them apart.
  const nameOf = (level: string): string => {
    const file = parseInputLevel(level)?.name;
    if (file === undefined) return level;
    return wordIn(file) === undefined ? file : `./${file}`;
  };
  const fileLevel = (text: string, folder: string): string => {
    const path = namesSomething(text, folder) ? pathOf(text, folder) : library?.pathOf(text);
    if (path === undefined) throw refusalOf(declaration, text, folder);
    return takeInput(declaration, path, text);
  };
  return {
    name,
    help,
    defaults,
    ...(only && { only }),
    ...(axis && { axis }),
    files: {
      words: Object.keys(declaration.words ?? {}),
      ...(groups && { memberKey: groups.key }),
      exists: namesSomething,
      resolve(text, folder) {
        const level = wordIn(text) ?? fileLevel(text, folder);
        const members = groups?.membersOf(level);
        return { level, ...(members && { members }) };
      },
      openLink: (runDir, level, sha256) => openInputLink(declaration, runDir, level, sha256),
      nameOf,
      typed: (level) => level,
    },
    parse(text: string): string {
      const level = parseInputLevel(text) ? text : wordIn(text);
      if (level === undefined) throw new InputError(`${quoted(text)} is no ${noun} of this study`);
      return level;
    },
    canonical: (level) => level,
    label: (level) => labels.get(level) ?? nameOf(level),
  };
}

/** The absolute path of a file's level, and undefined for a word. Throws if the file is gone or has changed. */
export function inputPathOf(level: string): string | undefined {
  return parseInputLevel(level) && storedInput(level).path;
}

/** The file's name, or the word. It reads no file. */
export function inputNameOf(level: string): string {
  return parseInputLevel(level)?.name ?? level;
}
