import { basename, parse } from "node:path";
import { parseRateBps } from "../../harness/study/units.js";
import { BUILT_IN_LINKS } from "../../harness/traces/built-in.js";
import { libraryPath } from "../../harness/traces/library.js";
import { type LibraryFile, storeInLibrary } from "../../harness/traces/library-store.js";
import { selfDescribing } from "../../harness/traces/self-describing.js";
import { checkLibraryName, plainName } from "../library-name.js";
import { printResult } from "../output.js";
import { userPath } from "../paths.js";
import type { ImportFlags } from "../trace-program.js";
import { sourceAt, tracesOf } from "../trace-source.js";
import { groupText, summaryOf, summaryText, type TraceSummary } from "../trace-summary.js";

const DONE = { stored: "Imported", replaced: "Replaced", unchanged: "The library already has" } as const;

function isRate(name: string): boolean {
  try {
    return parseRateBps(name) > 0;
  } catch {
    return false;
  }
}

function whyTaken(name: string): string | undefined {
  if (BUILT_IN_LINKS.some((link) => link.name === name.toLowerCase())) return "it is a built-in link";
  return isRate(name) ? "--link reads it as a rate" : undefined;
}

export function traceImportCommand(typed: string, flags: ImportFlags): void {
  const place = userPath(typed);
  const source = sourceAt(place);
  const name = flags.name ?? plainName(source.isGroup ? basename(place) : parse(place).name);
  checkLibraryName("trace", name, whyTaken(name));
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
