import { existsSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { InputError } from "../harness/errors.js";
import { at, placed } from "../harness/study/draft.js";
import { nearest, unknownName } from "../harness/study/nearest.js";
import { quoted } from "../harness/study/quoted.js";
import { labelRate } from "../harness/study/units.js";
import { BUILT_IN_LINKS, type BuiltInLink } from "../harness/traces/built-in.js";
import { fetchHint } from "../harness/traces/collections.js";
import { parseTraceUnit, TRACE_FORMATS } from "../harness/traces/formats.js";
import { groupFiles } from "../harness/traces/group-files.js";
import { libraryNames, libraryPath } from "../harness/traces/library.js";
import { readTrace, readTraceBytes } from "../harness/traces/read.js";
import { isSyntheticFile } from "../harness/traces/synth/generate.js";
import type { ReadOptions, Trace } from "../harness/traces/trace.js";
import { shownPath, userPath } from "./paths.js";
import type { ReadFlags } from "./trace-program.js";

/** The files that the argument of a `trace` command stands for. */
export interface TraceSource {
  readonly isGroup: boolean;
  readonly paths: readonly string[];
  readonly nameOf: (path: string) => string;
  readonly builtIn?: BuiltInLink;
}

export interface SourcedTrace {
  /** Inside a folder, its path from there. */
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly trace: Trace;
  readonly synthetic: boolean;
}

export function sourceAt(place: string): TraceSource {
  return existsSync(place) && statSync(place).isDirectory()
    ? {
        isGroup: true,
        paths: groupFiles(place, shownPath(place)).map((inner) => join(place, inner)),
        nameOf: (path) => relative(place, path),
      }
    : { isGroup: false, paths: [place], nameOf: (path) => basename(path) };
}

function notFound(typed: string): InputError {
  const guess = nearest(typed, [...BUILT_IN_LINKS.map(({ name }) => name), ...libraryNames()]);
  return new InputError(
    `${quoted(typed)} is no file, folder or name of a trace`,
    ...(guess === undefined ? [] : [`Did you mean ${quoted(guess)}?`]),
    fetchHint(typed) ?? "`quicgap list` gives the names.",
  );
}

export function sourceNamed(typed: string): TraceSource {
  const builtIn = BUILT_IN_LINKS.find(({ name }) => name === typed.toLowerCase());
  if (builtIn === undefined) {
    const place = existsSync(userPath(typed)) ? userPath(typed) : libraryPath(typed);
    if (place === undefined) throw notFound(typed);
    return sourceAt(place);
  }
  if ("isUnshaped" in builtIn) throw new InputError(`${quoted(typed)} is a link without a rate, not a trace`);
  if ("rateBps" in builtIn) {
    throw new InputError(
      `${quoted(typed)} is a constant link, not a trace`,
      `It has ${labelRate(builtIn.rateBps)}, an RTT of ${builtIn.rttMs} ms and a queue of ${builtIn.queue}.`,
    );
  }
  const { paths } = builtIn;
  return { isGroup: paths.length > 1, paths, nameOf: (path) => basename(path, ".csv"), builtIn };
}

function readOptionsOf({ traceFormat, traceUnit }: ReadFlags): ReadOptions {
  const format = traceFormat?.toLowerCase();
  if (format !== undefined && !TRACE_FORMATS.includes(format))
    throw placed({ where: "--trace-format" }, unknownName("trace format", format, TRACE_FORMATS));
  return {
    ...(format !== undefined && { format }),
    ...(traceUnit !== undefined && { unit: at({ where: "--trace-unit" }, () => parseTraceUnit(traceUnit)) }),
  };
}

/** Goes on past a bad file, so that one error names them all. */
function* readEach<T>(paths: readonly string[], read: (path: string) => T): Generator<T> {
  const failures: InputError[] = [];
  for (const path of paths) {
    try {
      yield read(path);
    } catch (error) {
      if (!(error instanceof InputError) || paths.length === 1) throw error;
      failures.push(error);
    }
  }
  if (failures.length === 0) return;
  throw new InputError(
    `${failures.length} of ${paths.length} files cannot be read as traces`,
    ...failures.map(({ message }) => message),
    ...new Set(failures.flatMap(({ hints }) => hints)),
  );
}

/** One at a time, since a folder may hold more than memory does. */
export function tracesOf({ paths, nameOf }: TraceSource, flags: ReadFlags): Generator<SourcedTrace> {
  const options = readOptionsOf(flags);
  return readEach(paths, (path) => {
    const bytes = readTraceBytes(path);
    const trace = readTrace(bytes, shownPath(path), options);
    return { name: nameOf(path), bytes, trace, synthetic: isSyntheticFile(bytes) };
  });
}
