import { InputError } from "../errors.js";
import { rateFactor } from "../study/factor-kinds.js";
import { nearest } from "../study/nearest.js";
import { quoted } from "../study/quoted.js";
import { isPath, pathOf, whereSought } from "../study/typed-path.js";
import { BUILT_IN_LINKS, type BuiltInLink } from "../traces/built-in.js";
import { fetchHint } from "../traces/collections.js";
import { parseCopyPath } from "../traces/copy-path.js";
import { type Intake, takeBuiltIn, takeFiles, takePath } from "../traces/intake.js";
import { libraryNames, libraryPath } from "../traces/library.js";
import { SELECTIONS } from "../traces/selections.js";

export { isPath };

export const linkRate = rateFactor({
  name: "link",
  help: "the way to the receiver: a rate (Ethernet headers included), a built-in or imported name, a trace file or a folder of traces",
  defaults: ["1gbit"],
  minBps: 100e3,
  maxBps: 100e9,
  axisTitle: "link rate (Mbit/s)",
});

/** A number and perhaps one word: whoever typed this meant a rate. */
const RATE_LIKE = /^[+\-\u2212]?\.?\d[\d.,'_]*(e[+-]?\d+)?\s*\p{L}*(\/s(ec)?)?$/iu;
const MOST_NAMES_SHOWN = 30;

function builtInCalled(text: string): BuiltInLink | undefined {
  return BUILT_IN_LINKS.find(({ name }) => name === text.toLowerCase());
}

/** The built-in link that a canonical level names, or is a copy of. */
export function builtInOf(level: string): BuiltInLink | undefined {
  const copy = parseCopyPath(level);
  if (copy === undefined) return builtInCalled(level);
  return copy.isBuiltIn ? builtInCalled(copy.name) : undefined;
}

function rateIn(text: string): number | undefined {
  try {
    return linkRate.parse(text);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** A file that is called like a rate or a built-in link keeps the `./` that told them apart. */
export function nameOfLevel(level: string): string {
  const name = parseCopyPath(level)?.name;
  if (name === undefined) return level;
  const misleads = builtInOf(level) === undefined && (builtInCalled(name) ?? rateIn(name)) !== undefined;
  return misleads ? `./${name}` : name;
}

/** Rates and built-in names come first, so that they mean the same in every folder. */
export function resolveLevel(text: string, folder: string): Intake {
  const builtIn = builtInCalled(text);
  if (builtIn) return "paths" in builtIn ? takeBuiltIn(builtIn.name, builtIn.paths) : { level: builtIn.name };
  const rateBps = rateIn(text);
  if (rateBps !== undefined) return { level: linkRate.canonical(rateBps) };
  const path = isPath(text, folder) ? pathOf(text, folder) : libraryPath(text);
  if (path !== undefined) return takePath(path, text);
  const selection = SELECTIONS.find(({ name }) => name === text.toLowerCase());
  if (selection) return takeFiles(selection.group, selection.paths());
  throw refusalOf(text, folder);
}

function refusalOf(text: string, folder: string): unknown {
  const hint = fetchHint(text);
  if (hint) return new InputError(`${quoted(text)} is not in your library of traces`, hint);
  const names = [...[...BUILT_IN_LINKS, ...SELECTIONS].map(({ name }) => name), ...libraryNames()];
  const guess = nearest(text, names);
  const suggestion = guess === undefined ? [] : [`Did you mean ${quoted(guess)}?`];
  try {
    if (RATE_LIKE.test(text)) linkRate.parse(text);
  } catch (error) {
    if (error instanceof InputError) error.hints.push(...suggestion);
    return error;
  }
  if (/[/.]/.test(text)) {
    return new InputError(
      `there is no trace file or folder ${quoted(text)}`,
      ...whereSought(text, folder),
      ...suggestion,
    );
  }
  return new InputError(
    `unknown link ${quoted(text)}: it is not a rate, and no link, file or folder has that name`,
    ...suggestion,
    `Give a rate such as 100mbit, the path of a trace, or one of: ${names.slice(0, MOST_NAMES_SHOWN).join(", ")}.`,
  );
}
