import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { codeOf, InputError, MachineError, messageOf } from "../harness/errors.js";
import { quoted } from "../harness/study/quoted.js";
import { sitesFolder } from "../workloads/web/library.js";
import type { Mirror } from "../workloads/web/mirror/mirror.js";
import { isMirror } from "../workloads/web/mirror/store.js";

export function nameTaken(name: string): InputError {
  return new InputError(
    `you already have a site ${quoted(name)}`,
    `It is at ${join(sitesFolder(), name)}. Pass --force to replace it, or choose another --name.`,
  );
}

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}

/** What a quicgap that was killed has left. */
function removeAbandoned(): void {
  for (const name of readdirSync(sitesFolder())) {
    const pid = /^\.unfinished-(\d+)-/.exec(name)?.[1];
    const path = join(sitesFolder(), name);
    if (pid !== undefined && !existsSync(`/proc/${pid}`) && !existsSync(join(path, "old"))) remove(path);
  }
}

function moveIn(work: string, name: string, mayReplace: boolean): void {
  const target = join(sitesFolder(), name);
  // A group may take the place of a single site.
  const taken = name.includes("/") && isMirror(dirname(target)) ? dirname(target) : target;
  if (existsSync(taken)) {
    if (!mayReplace) throw nameTaken(name);
    // A rename cannot replace a folder that holds anything.
    renameSync(taken, join(work, "old"));
  }
  try {
    mkdirSync(dirname(target), { recursive: true });
    renameSync(join(work, "new"), target);
  } catch (error) {
    if (existsSync(join(work, "old"))) renameSync(join(work, "old"), taken);
    throw error;
  }
}

/** Gives `NAME` or `GROUP/NAME` the mirror that `write` makes: all of it, or nothing changes. */
export async function storeSite(
  name: string,
  write: (into: string) => Promise<Mirror>,
  mayReplace: boolean,
  stop: AbortSignal,
): Promise<Mirror> {
  let work: string | undefined;
  try {
    mkdirSync(sitesFolder(), { recursive: true });
    removeAbandoned();
    work = mkdtempSync(join(sitesFolder(), `.unfinished-${process.pid}-`));
    const mirror = await write(join(work, "new"));
    // Writing is synchronous, and a Ctrl-C is seen only after a whole turn of the event loop.
    await setImmediate();
    await setImmediate();
    stop.throwIfAborted();
    moveIn(work, name, mayReplace);
    return mirror;
  } catch (error) {
    if (!/^E[A-Z]+$/.test(codeOf(error) ?? "")) throw error;
    throw new MachineError(
      `the site cannot be stored: ${messageOf(error)}`,
      "Set XDG_DATA_HOME to a folder of your own with room.",
    );
  } finally {
    if (work !== undefined) remove(work);
  }
}
