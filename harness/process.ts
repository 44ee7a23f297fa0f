import { spawn } from "node:child_process";
import { on } from "node:events";
import { constants } from "node:os";
import { createInterface } from "node:readline";
import type { Duplex, Readable, Writable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { codeOf } from "./errors.js";

export const KEPT_LOG_CHARACTERS = 256 * 1024;

/** A running program with open pipes. Disposing of it kills it and all that it started. */
export interface Process extends AsyncDisposable {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** File descriptors 3 and up, as many as were asked for. */
  readonly pipes: readonly Duplex[];
  /** The exit status, or 128 plus the signal's number, once all its output has been read. */
  readonly exited: Promise<number>;
  /** The end of what it has written to stderr. */
  log(): string;
}

export interface LocalProcess extends Process {
  readonly pid: number;
}

export interface SpawnOptions {
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
  /** What descriptors 3 and up are: new pipes, or descriptors of this process. */
  readonly descriptors?: readonly ("pipe" | number)[];
  /** For a program that has to clean up after itself; the default is SIGKILL. */
  readonly stopSignal?: "SIGTERM";
}

/** Starts a program on this machine that does not outlive quicgap, however quicgap ends. */
export function spawnLocal(argv: readonly string[], options: SpawnOptions = {}): LocalProcess {
  const signal = options.stopSignal ?? "SIGKILL";
  const child = spawn("setpriv", ["--pdeathsig", signal, ...argv], {
    // In a group of its own, so that Ctrl-C reaches quicgap alone and is not taken for a client's crash.
    detached: true,
    cwd: options.cwd ?? "/",
    env: options.env,
    stdio: ["pipe", "pipe", "pipe", ...(options.descriptors ?? [])],
  });
  const [stdin, stdout, stderr, ...rest] = child.stdio as unknown as [
    Writable,
    Readable,
    Readable,
    ...Duplex[],
  ];
  let log = "";
  stderr.setEncoding("utf8").on("data", (text: string) => {
    log = (log + text).slice(-KEPT_LOG_CHARACTERS);
  });
  // A broken pipe means that the program has ended, which `exited` reports.
  for (const stream of child.stdio) stream?.on("error", () => {});

  let running = true;
  const exited = new Promise<number>((resolve) => {
    child.on("error", (error) => {
      log += error.message;
      resolve(127);
    });
    child.on("close", (code, killedBy) => resolve(code ?? 128 + constants.signals[killedBy ?? "SIGKILL"]));
  });
  const killGroup = (): void => {
    try {
      if (running && child.pid !== undefined) process.kill(-child.pid, signal);
    } catch (error) {
      if (codeOf(error) !== "ESRCH") throw error;
    }
  };
  child.on("exit", () => {
    killGroup();
    // From here on its id may be given to another process.
    running = false;
  });

  return {
    pid: child.pid ?? -1,
    stdin,
    stdout,
    stderr,
    pipes: rest.filter((pipe) => pipe !== null),
    exited,
    log: () => log,
    async [Symbol.asyncDispose](): Promise<void> {
      killGroup();
      for (const stream of [stdout, ...rest]) stream?.resume();
      await exited;
    },
  };
}

/** The end of a program's output, as one line of plain text. */
export function lastWordsOf(log: string): string {
  const lines = stripVTControlCharacters(log)
    .trim()
    .split(/[\r\n]+/);
  return lines
    .slice(-3)
    .join(" / ")
    .replace(/\p{Cc}/gu, " ")
    .slice(-400);
}

/** Why a program ended, with its last words. */
export function describeExit(name: string, status: number, log: string): string {
  const signal = Object.entries(constants.signals).find(([, number]) => number === status - 128)?.[0];
  if (signal !== undefined) return `${name} was killed by ${signal}`;
  const lastWords = lastWordsOf(log);
  return `${name} ended with status ${status}${lastWords === "" ? "" : `: ${lastWords}`}`;
}

/** Feeds `input` to a program, and gives what it printed if it succeeded. */
export async function outputOf(name: string, started: Process, input = ""): Promise<string> {
  let output = "";
  started.stdout.setEncoding("utf8").on("data", (text: string) => {
    output += text;
  });
  started.stdin.end(input);
  const status = await started.exited;
  if (status !== 0) throw new Error(describeExit(name, status, started.log()));
  return output;
}

/** Gives a function that waits for the next line on one of a program's streams, and throws if it ends first. */
export function lineReader(
  name: string,
  started: Process,
  stream: Readable = started.stdout,
): () => Promise<string> {
  // Readline's own iterator pauses after 1,024 unread lines, which would stop a program that goes on logging.
  const lines = on(createInterface({ input: stream }), "line", { close: ["close"] });
  return async () => {
    // A stream that breaks has ended too, and the exit status says more about why.
    const next = await lines.next().catch(() => undefined);
    if (next !== undefined && !next.done) return next.value[0];
    throw new Error(describeExit(name, await started.exited, started.log()));
  };
}
