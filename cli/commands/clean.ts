import { MachineError, messageOf } from "../../harness/errors.js";
import { claimMachine } from "../../harness/machine/prepare.js";
import { roughBytes } from "../../harness/rough.js";
import { cacheHome, emptyCache, freeDiskBytes } from "../../harness/toolbox/cache.js";
import { watchForInterruption } from "../interruption.js";
import { printResult } from "../output.js";
import type { JsonFlag } from "../program.js";
import { terminalProgress } from "../terminal-progress.js";

export async function cleanCommand({ json }: JsonFlag): Promise<void> {
  using _machine = await claimMachine(terminalProgress, watchForInterruption());
  const home = cacheHome();
  const freeBefore = freeDiskBytes(home);
  try {
    emptyCache();
  } catch (error) {
    throw new MachineError(
      `the cache could not be emptied: ${messageOf(error)}`,
      "Run this as the user who built the toolbox.",
    );
  }
  const freedBytes = Math.max(0, freeDiskBytes(home) - freeBefore);
  printResult(json, { home, freedBytes }, () => `Freed ${roughBytes(freedBytes)} in ${home}.`);
}
