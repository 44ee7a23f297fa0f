import { basename, parse } from "node:path";
import { InputError } from "../../harness/errors.js";
import { quoted } from "../../harness/study/quoted.js";
import { parseRateBps } from "../../harness/study/units.js";
import { BUILT_IN_LINKS } from "../../harness/traces/built-in.js";
import { libraryPath } from "../../harness/traces/library.js";
import { type LibraryFile, storeInLibrary } from "../../harness/traces/library-store.js";
import { selfDescribing } from "../../harness/traces/self-describing.js";
import { printResult } from "../output.js";
import { userPath } from "../paths.js";
import type { ImportFlags } from "../trace-program.js";
import { sourceAt, tracesOf } from "../trace-source.js";
import { groupText, summaryOf, summaryText, type TraceSummary } from "../trace-summary.js";

const MOST_NAME_CHARACTERS = 60;
const DONE = { stored: "Imported", replaced: "Replaced", unchanged: "The library already has" } as const;

/** Free of all that a shell, a path or a list of levels gives a meaning to. */
function plainName(text: string): string {
  const plain = text.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "-").replace(/^[.-]+|-$/g, "");
  return [...plain].slice(0, MOST_NAME_CHARACTERS).join("");
}

function isRate(name: string): boolean {
  try {
    return parseRateBps(name) > 0;
  } catch {
    return false;
  }
}

function checkName(name: string): void {
  const refusal = (cause: string): InputError =>
    new InputError(`${quoted(name)} cannot name a trace: ${cause}`, "Choose another with --name.");
  if (name === "" || name !== plainName(name))
    throw refusal(
      `a name has up to ${MOST_NAME_CHARACTERS} letters and digits, with ".", "_" or "-" between them`,
    );
  if (BUILT_IN_LINKS.some((link) => link.name === name.toLowerCase())) throw refusal("it is a built-in link");
  if (isRate(name)) throw refusal("--link reads it as a rate");
}

export function traceImportCommand(typed: string, flags: ImportFlags): void {
  const place = userPath(typed);
  const source = sourceAt(place);
  const name = flags.name ?? plainName(source.isGroup ? basename(place) : parse(place).name);
  checkName(name);
  const traces: TraceSummary[] = [];
  function* files(): Generator<LibraryFile> {
    for (const sourced of tracesOf(source, flags)) {
      traces.push(summaryOf(sourced));
      const bytes = selfDescribing(sourced.bytes, sourced.trace, sourced.name);
      yield { path: source.isGroup ? sourced.name : "", bytes };
    }
  }
  const outcome = storeInLibrary(name, files(), flags.force === true);
  printResult(flags.json, { name, path: libraryPath(name), outcome, traces }, () => {
    const details = source.isGroup ? groupText(traces) : traces.map(summaryText).join("");
    return `${details}\n\n${DONE[outcome]} ${name}. Use it with --link ${name}`;
  });
}
