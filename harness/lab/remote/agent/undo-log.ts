import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { End } from "../../cpu-limit.js";
import { releaseCpus } from "../../local/local-cpus.js";
import { lockMachine } from "../../lock.js";
import { ownFolder } from "../facts.js";

/** What puts one setting back: a command, or the text for a file of `/proc` or `/sys`. */
export type Undo = { readonly argv: readonly string[] } | { readonly path: string; readonly text: string };

function logPath(): string {
  return join(ownFolder(), "undo.json");
}

function logged(): Undo[] {
  return existsSync(logPath()) ? (JSON.parse(readFileSync(logPath(), "utf8")) as Undo[]) : [];
}

/** For before the change. The log is a file, so that it outlasts this process. */
export function keepUndo(undo: Undo): void {
  mkdirSync(dirname(logPath()), { recursive: true });
  writeFileSync(`${logPath()}.new`, JSON.stringify([...logged(), undo]));
  renameSync(`${logPath()}.new`, logPath());
}

/** Writes a file of `/proc` or `/sys`, which `restore` puts back as it first was. */
export function change(path: string, text: string): void {
  const before = readFileSync(path, "utf8");
  if (before.trim().split(/\s+/).join(" ") === text) return;
  if (!logged().some((undo) => "path" in undo && undo.path === path)) keepUndo({ path, text: before });
  writeFileSync(path, text);
}

/** Undoes all that is in the log, last first, and removes the run's files. The caller has the machine's lock. */
export function restore(): void {
  for (const undo of logged().reverse()) {
    try {
      if ("path" in undo) writeFileSync(undo.path, undo.text);
      else spawnSync(undo.argv[0] ?? "", undo.argv.slice(1), { stdio: "ignore" });
    } catch {
      // Its device is gone, and the setting with it.
    }
  }
  rmSync(ownFolder(), { recursive: true, force: true });
}

/** Unless another run has the machine by now, which has done it. */
export async function restoreAfterDeath(end: End): Promise<void> {
  const taken = new AbortController();
  using lock = await lockMachine(() => taken.abort(), taken.signal, END_LOCK).catch(() => undefined);
  if (lock === undefined) return;
  restore();
  releaseCpus([end]);
}

/** Held for as long as the log is in use. The machine's own lock may be with the quicgap that drives this end. */
export const END_LOCK = "\0quicgap-end".padEnd(108, "-");
