import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { codeOf, InputError, messageOf } from "../../../harness/errors.js";
import { describeExit } from "../../../harness/process.js";
import { quoted } from "../../../harness/study/quoted.js";
import { hostMessageIn } from "./host-message.js";
import { LIMITS } from "./limits.js";
import { commandFor, isModule } from "./rule-command.js";

const MOST_OUTPUT_BYTES = 64 * 1024 * 1024;

/** Node's report of an uncaught error starts with "FILE:LINE", that line, and a caret under the fault. */
function syntaxErrorPlace(stderr: string): string | undefined {
  return /^(?:file:\/\/)?\/.*?([^/\n]+:\d+)\n.*\n[ \t]*\^*\n+SyntaxError/m.exec(stderr)?.[1];
}

/** Loads a module once, in a process of its own, to refuse a broken one before the run. */
export function checkModule(path: string, shownAs: string, limitMs: number = LIMITS.loadMs): void {
  if (!isModule(path)) return;
  const rule = `the rule ${quoted(shownAs)}`;
  const { stdout, stderr, status, signal, error } = spawnSync(
    "setpriv",
    ["--pdeathsig", "SIGKILL", ...commandFor(path, shownAs)],
    {
      cwd: dirname(path),
      input: "",
      encoding: "utf8",
      timeout: limitMs,
      killSignal: "SIGKILL",
      maxBuffer: MOST_OUTPUT_BYTES,
    },
  );
  const message = stdout?.split("\n").map(hostMessageIn).find(Boolean);
  if (message !== undefined && "loaded" in message) return;

  const usage = "A module exports `function choose({ bufferS, history, ladder, nextSizes, params })`.";
  if (message !== undefined && "problem" in message) {
    const { problem } = message;
    const place = /:\d+\)$/.test(problem) ? undefined : syntaxErrorPlace(stderr);
    throw new InputError(`cannot load ${rule}: it ${problem}${place ? ` (${place})` : ""}`, usage);
  }
  if (codeOf(error) === "ETIMEDOUT") {
    throw new InputError(`${rule} did not finish loading within ${limitMs / 1000} s`, usage);
  }
  if (error !== undefined) throw new InputError(`cannot load ${rule}: ${messageOf(error)}`);
  const ending = status === null ? `it was killed by ${signal}` : describeExit("it", status, stderr);
  throw new InputError(`cannot load ${rule}: ${ending}`, usage);
}
