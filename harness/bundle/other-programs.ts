import { basename } from "node:path";
import type { BoundsEvidence } from "../probes/bounds.js";

/** What else ran on the machine is the user's own business. Undefined for a file too damaged to be cleared. */
export function withoutOtherPrograms(path: string, text: string): string | undefined {
  if (basename(path) !== "bounds.json") return text;
  try {
    const bounds = JSON.parse(text) as BoundsEvidence;
    const strangers = bounds.strangers.map(([, cpuMs]) => ["PROGRAM", cpuMs]);
    // A file without its last line break counts as cut short, and has to stay so.
    return JSON.stringify({ ...bounds, strangers }) + (text.endsWith("\n") ? "\n" : "");
  } catch {
    return undefined;
  }
}
