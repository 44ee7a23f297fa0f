import { existsSync, statSync } from "node:fs";
import { InputError } from "../../harness/errors.js";
import { at } from "../../harness/study/draft.js";
import { unknownName } from "../../harness/study/nearest.js";
import { quoted } from "../../harness/study/quoted.js";
import { parseCount } from "../../harness/study/units.js";
import { TRACE_KINDS } from "../../harness/traces/built-in.js";
import { MOST_TRACE_BYTES, readTrace, readTraceBytes } from "../../harness/traces/read.js";
import { FIGURES } from "../../harness/traces/synth/figures.js";
import { isSyntheticFile, syntheticFile } from "../../harness/traces/synth/generate.js";
import { writeOutFile } from "../out-file.js";
import { printResult } from "../output.js";
import { shownPath, userPath } from "../paths.js";
import type { SynthFlags } from "../trace-program.js";
import { summaryOf, summaryText } from "../trace-summary.js";
import { wholeSecondsOf } from "../whole-seconds.js";

/** Keeps the file well inside the size that the readers take. */
const LONGEST_S = 500 * 3600;

/** A synthetic trace can be made again from its header; a recording cannot. */
function holdsOtherContent(path: string): boolean {
  if (!existsSync(path)) return false;
  const stats = statSync(path);
  if (!stats.isFile() || stats.size === 0) return false;
  return stats.size > MOST_TRACE_BYTES || !isSyntheticFile(readTraceBytes(path));
}

export function traceSynthCommand(typed: string, flags: SynthFlags): void {
  const kind = TRACE_KINDS.find((known) => known === typed.toLowerCase());
  if (kind === undefined) throw unknownName("kind of trace", typed, TRACE_KINDS);
  const seed = at({ where: "--seed" }, () => parseCount(flags.seed));
  const durationS =
    flags.duration === undefined ? FIGURES[kind].durationS : wholeSecondsOf(flags.duration, 2, LONGEST_S);
  if (flags.out === undefined) {
    if (flags.json) throw new InputError("--json needs --out, since the trace itself would go to stdout");
    process.stdout.write(syntheticFile({ kind, seed, durationS }));
    return;
  }
  const path = userPath(flags.out);
  const name = shownPath(path);
  if (!flags.force && holdsOtherContent(path))
    throw new InputError(
      `${quoted(name)} exists and is not a synthetic trace`,
      "Pass --force to replace it.",
    );
  const text = syntheticFile({ kind, seed, durationS });
  writeOutFile(path, text);
  const summary = summaryOf({ name, trace: readTrace(Buffer.from(text), name), synthetic: true });
  printResult(flags.json, { ...summary, path, kind, seed }, () => `Wrote ${summaryText(summary)}`);
}
