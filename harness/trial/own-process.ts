import { join } from "node:path";
import { outputOf, type Process, spawnLocal } from "../process.js";
import { layerPath, NATIVE_PREFIX, nativeLayer } from "../toolbox/layer.js";
import type { TrialScope } from "./trial-host.js";

const IDLE_LIMIT_MS = 20_000;

export interface OwnProcess extends Process {
  /** Waits until it has been idle for `quietMs`, or gives up after a while. */
  idle(quietMs: number): Promise<void>;
}

/**
 * Starts a user's program beside quicgap, with the user's environment and quicgap's cores, which are none of the
 * receiver's. Its log becomes evidence, and it ends with the trial.
 */
export function startOwn(scope: TrialScope, name: string, argv: readonly string[], cwd: string): OwnProcess {
  scope.signal.throwIfAborted();
  const started = spawnLocal(argv, { cwd });
  scope.signal.addEventListener("abort", () => {
    if (started.log() !== "") scope.evidence.add(`${name}.log`, started.log());
    void started[Symbol.asyncDispose]();
  });
  return {
    ...started,
    async idle(quietMs) {
      const settle = join(layerPath(nativeLayer), NATIVE_PREFIX, "bin", "quicgap-settle");
      await outputOf(
        "quicgap-settle",
        spawnLocal([settle, ...[quietMs, IDLE_LIMIT_MS, started.pid].map(String)]),
      );
    },
  };
}
