import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 200;

/**
 * @param {unknown} error
 * @returns {string | undefined}
 */
function codeOf(error) {
  return /** @type {NodeJS.ErrnoException} */ (error).code;
}

/**
 * @param {string} path
 * @returns {boolean}
 */
function take(path) {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, String(process.pid), { flag: "wx" });
    return true;
  } catch (error) {
    // Where the lock cannot be written, npm cannot write either, and says so.
    return codeOf(error) !== "EEXIST";
  }
}

/**
 * @param {string} path
 * @returns {boolean}
 */
function isAbandoned(path) {
  try {
    const pid = Number(readFileSync(path, "utf8"));
    if (pid === process.pid) return true;
    if (pid > 0) process.kill(pid, 0);
    return false;
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

/**
 * Waits until this process alone holds the lock, a file with its id, and returns what releases it.
 * @param {string} path
 * @returns {Promise<() => void>}
 */
export async function lockInstall(path) {
  const release = () => rmSync(path, { force: true });
  for (let hasSaid = false; !take(path); await sleep(POLL_MS)) {
    if (isAbandoned(path)) release();
    else if (!hasSaid) {
      process.stderr.write(
        `waiting for another quicgap to install its packages; if none runs, delete ${path}\n`,
      );
      hasSaid = true;
    }
  }
  return release;
}
