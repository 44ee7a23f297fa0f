import { readFileSync } from "node:fs";
import { writeAtomically } from "./atomic-write.js";

function compactTextAt(path: string): string | undefined {
  try {
    return JSON.stringify(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    return undefined;
  }
}

/** A file that says the same already is left alone, so a report changes nothing in a run that git keeps. */
export function writeSummary(path: string, summary: unknown): void {
  if (compactTextAt(path) === JSON.stringify(summary)) return;
  writeAtomically(path, `${JSON.stringify(summary, null, 2)}\n`);
}

/** Indentation is two fifths of a summary's bytes. */
export function compactSummary(path: string): void {
  const text = compactTextAt(path);
  if (text !== undefined) writeAtomically(path, `${text}\n`);
}
