import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readlinkSync, type Stats } from "node:fs";
import { join } from "node:path";

function* membersOf(root: string, folder = ""): Generator<[path: string, stats: Stats]> {
  for (const name of readdirSync(join(root, folder)).sort()) {
    const path = join(folder, name);
    const stats = lstatSync(join(root, path));
    yield [path, stats];
    if (stats.isDirectory()) yield* membersOf(root, path);
  }
}

/** Tells two builds of one recipe apart without reading their files: a build leaves its times on them. */
export function fingerprintOf(root: string): string {
  const hash = createHash("sha256");
  for (const [path, stats] of membersOf(root)) {
    const file = stats.isFile() && [stats.size, Math.floor(stats.mtimeMs / 1000)];
    hash.update(JSON.stringify([path, file, stats.isSymbolicLink() && readlinkSync(join(root, path))]));
  }
  return hash.digest("hex");
}

/** A file that they share counts once. */
export function bytesOf(roots: readonly string[]): number {
  const sizes = new Map<number, number>();
  for (const root of roots) for (const [, { ino, size }] of membersOf(root)) sizes.set(ino, size);
  return [...sizes.values()].reduce((sum, size) => sum + size, 0);
}
