import { spawn } from "node:child_process";
import { constants } from "node:os";
import { createInterface } from "node:readline";
import { isOnPath } from "../machine/host-packages.js";

const KEPT_LOG_CHARACTERS = 16 * 1024;

export interface ChildOptions {
  readonly env?: NodeJS.ProcessEnv;
  readonly signal: AbortSignal;
  readonly onLine?: (line: string) => void;
  readonly onLog?: (log: string) => void;
}

/**
 * Runs a program to its end, on any system that has Node; the lab's `spawnLocal` needs Linux. An abort asks it to
 * end, waits for that, and throws the reason.
 */
export async function runChild(
  argv: readonly string[],
  { env, signal, onLine, onLog }: ChildOptions,
): Promise<{ status: number; log: string }> {
  signal.throwIfAborted();
  // Where the system can see to it, it does not outlive quicgap.
  const tether = isOnPath("setpriv") ? ["setpriv", "--pdeathsig", "SIGTERM"] : [];
  const [program = "", ...args] = [...tether, ...argv];
  const child = spawn(program, args, {
    env,
    // In a group of its own, so that Ctrl-C reaches it once, and as SIGTERM.
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    log = (log + text).slice(-KEPT_LOG_CHARACTERS);
    onLog?.(log);
  });
  createInterface({ input: child.stdout }).on("line", (line) => onLine?.(line));
  const stop = (): void => void child.kill("SIGTERM");
  signal.addEventListener("abort", stop);
  const status = await new Promise<number>((resolve) => {
    child.on("error", (error) => {
      log += error.message;
      resolve(127);
    });
    child.on("close", (code, killedBy) => resolve(code ?? 128 + constants.signals[killedBy ?? "SIGKILL"]));
  });
  signal.removeEventListener("abort", stop);
  signal.throwIfAborted();
  return { status, log };
}
