import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { quoted } from "./quoted.js";

/** The absolute path. No shell expands the `~` of `NAME=~/walk`, or of a study file. */
export function pathOf(text: string, folder: string): string {
  return resolve(
    folder,
    text.replace(/^~(?=\/|$)/, () => homedir()),
  );
}

export function isPath(text: string, folder: string): boolean {
  return text !== "" && existsSync(pathOf(text, folder));
}

/** For an error about a path that names nothing. None where the text already says it. */
export function whereSought(text: string, folder: string): string[] {
  const path = pathOf(text, folder);
  return path === text ? [] : [`It was looked for at ${quoted(path)}.`];
}
