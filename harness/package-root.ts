import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

// The compiled program keeps this file's own URL; see bin/compile.js.
const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));

/** A file that ships with quicgap. */
export function packagePath(...parts: string[]): string {
  return join(ROOT, ...parts);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string }).version;
}
