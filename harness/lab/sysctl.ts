import { readFileSync } from "node:fs";

/** This machine's value, which a new network namespace starts with. Undefined where it is hidden. */
export function hostSysctl(name: string): string | undefined {
  try {
    return readFileSync(`/proc/sys/${name.replaceAll(".", "/")}`, "utf8")
      .trim()
      .replace(/\s+/g, " ");
  } catch {
    return undefined;
  }
}
