import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, statSync } from "node:fs";
import { text } from "node:stream/consumers";
import type { Findings } from "../../harness/capture/findings.js";
import { findingsText } from "../../harness/capture/findings-text.js";
import { captureLayer, readerPath } from "../../harness/capture/layers.js";
import { EXIT, InputError, MachineError } from "../../harness/errors.js";
import { claimMachine, prepareMachine } from "../../harness/machine/prepare.js";
import { printable } from "../../harness/report/plain-text.js";
import { readFailureOf } from "../../harness/saved-file.js";
import { quoted } from "../../harness/study/quoted.js";
import { isBuilt } from "../../harness/toolbox/layer.js";
import { watchForInterruption } from "../interruption.js";
import { printResult } from "../output.js";
import { userPath } from "../paths.js";
import type { JsonFlag } from "../program.js";
import { terminalProgress } from "../terminal-progress.js";

export interface CaptureFlags extends JsonFlag {
  readonly keylog?: string;
  readonly mss?: string;
}

const STDIN = "-";

/** Before the reader is built, which takes minutes. */
function readablePath(what: string, typed: string): string {
  const path = userPath(typed);
  try {
    accessSync(path, constants.R_OK);
  } catch (error) {
    throw new InputError(`cannot read the ${what} ${quoted(typed)}: ${readFailureOf(error)}`);
  }
  if (statSync(path).isDirectory()) {
    throw new InputError(
      `the ${what} ${quoted(typed)} is a folder`,
      "A run with --capture has capture.pcap and capture.keys in the raw/<id>/ of each capture trial.",
    );
  }
  return path;
}

async function buildReader(stop: AbortSignal): Promise<void> {
  using _machine = await claimMachine(terminalProgress, stop);
  await prepareMachine([captureLayer], terminalProgress, stop);
}

async function runReader(args: readonly string[], stop: AbortSignal): Promise<Findings> {
  const reader = spawn(readerPath(), args, { stdio: ["inherit", "pipe", "pipe"] });
  stop.addEventListener("abort", () => reader.kill());
  const [output, complaint, [status, signal]] = await Promise.all([
    text(reader.stdout),
    text(reader.stderr),
    once(reader, "close"),
  ]);
  stop.throwIfAborted();
  if (status === EXIT.done) return JSON.parse(output) as Findings;
  const said = printable(complaint.trim().replace(/^(quicgap-capture|error): /, ""));
  if (status === EXIT.badInput) throw new InputError(said);
  throw new MachineError(`the capture reader ended with ${signal ?? `status ${status}`}`, said);
}

export async function captureCommand(file: string, { keylog, mss, json }: CaptureFlags): Promise<void> {
  const args = [
    file === STDIN ? STDIN : readablePath("capture", file),
    ...(keylog === undefined ? [] : ["--keylog", readablePath("key log", keylog)]),
    ...(mss === undefined ? [] : ["--mss", mss]),
  ];
  const stop = watchForInterruption();
  if (!isBuilt(captureLayer)) await buildReader(stop);
  const findings = await runReader(args, stop);
  const name = file === STDIN ? "standard input" : file;
  printResult(json, findings, () => findingsText(name, findings, keylog !== undefined));
}
