import { constants } from "node:os";
import { ExplainedError } from "../harness/errors.js";

/** npm passes on the Ctrl-C that the terminal has already sent, so one press can arrive twice. */
const ECHO_MS = 1000;

export class Interrupted extends ExplainedError {
  readonly exitStatus: number;

  constructor(readonly signal: NodeJS.Signals) {
    super(`stopped by ${signal === "SIGINT" ? "Ctrl-C" : signal}`);
    this.exitStatus = 128 + constants.signals[signal];
  }
}

/** Aborted by the first signal. A later one ends quicgap at once, and its processes end with it. */
export function watchForInterruption(): AbortSignal {
  const stop = new AbortController();
  let firstMs: number | undefined;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => {
      const interrupted = new Interrupted(signal);
      firstMs ??= performance.now();
      if (performance.now() - firstMs > ECHO_MS) process.exit(interrupted.exitStatus);
      stop.abort(interrupted);
    });
  }
  // The lab would go on without quicgap, and the trial's figures would be wrong.
  process.on("SIGTSTP", () =>
    process.stderr.write("\nA run cannot be suspended. Press Ctrl-C, and resume it later.\n"),
  );
  return stop.signal;
}
