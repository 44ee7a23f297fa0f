import { readFileSync } from "node:fs";
import type { End } from "./cpu-limit.js";
import { elsewhere } from "./elsewhere.js";

/** This machine's value, which a new network namespace starts with, or that of a real host. Undefined where it is hidden. */
export function hostSysctl(name: string, end?: End): string | undefined {
  const there = (end ? elsewhere()?.ends[end] : elsewhere())?.sysctls;
  if (there && name in there) return there[name];
  try {
    return readFileSync(`/proc/sys/${name.replaceAll(".", "/")}`, "utf8")
      .trim()
      .replace(/\s+/g, " ");
  } catch {
    return undefined;
  }
}
