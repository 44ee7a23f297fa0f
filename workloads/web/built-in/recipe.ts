import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../../harness/package-root.js";

function sourcesAt(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => /(?<!\.test|\.fixture)\.ts$/.test(name));
  return names.sort().map((name) => join(path, name));
}

/** Of the code that builds a mirror, so that nobody has to remember a version number. Paths start at `web/`. */
export function hashOfSources(paths: readonly string[]): string {
  const hash = createHash("sha256");
  for (const path of paths.flatMap((path) => sourcesAt(packagePath("workloads", "web", path)))) {
    hash.update(readFileSync(path));
  }
  return hash.digest("hex");
}
