import { existsSync, lstatSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { cacheHome, cachePath } from "./cache.js";

const TOUCH_INTERVAL_MS = 3600e3;
/** Far longer than any build, and than the clocks of two nodes differ by. */
const ABANDONED_AFTER_MS = 7 * 24 * 3600e3;

function discardIn(folder: string, pattern: RegExp, nowMs: number): void {
  for (const name of existsSync(folder) ? readdirSync(folder).filter((each) => pattern.test(each)) : []) {
    const path = join(folder, name);
    try {
      if (nowMs - lstatSync(path).mtimeMs > ABANDONED_AFTER_MS)
        rmSync(path, { recursive: true, force: true });
    } catch {
      // Another node is removing it too, or it is another user's. Neither stops a run.
    }
  }
}

/**
 * Removes what a killed run or build left under another host name, which may never come back. Only its age tells it
 * from the work of a node that shares the cache.
 */
export function discardAbandoned(nowMs = Date.now()): void {
  discardIn(cacheHome(), /^quicgap-content(-[\da-f]{8})?$/, nowMs);
  for (const folder of ["layers", "media"] as const)
    discardIn(cachePath(folder), /^(unfinished|importing)(-[\da-f]{8})?$/, nowMs);
}

/** Shows other nodes that a run of many days still uses the folder. */
export function keepInUse(folder: string): Disposable {
  const timer = setInterval(() => {
    try {
      utimesSync(folder, new Date(), new Date());
    } catch {
      // The trials say what is wrong with it.
    }
  }, TOUCH_INTERVAL_MS).unref();
  return { [Symbol.dispose]: () => clearInterval(timer) };
}
