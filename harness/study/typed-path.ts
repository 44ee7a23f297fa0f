import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";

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
