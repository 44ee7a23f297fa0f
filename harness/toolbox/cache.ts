import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync, statfsSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { dirname, join, resolve } from "node:path";
import { codeOf, MachineError, messageOf } from "../errors.js";

/** The folders that quicgap makes in its cache. `clean` removes these and nothing else. */
const CACHE_FOLDERS = [
  "discarded",
  "layers",
  "content",
  "media",
  "ramdisk",
  "code",
  "python",
  "authority",
  "engine",
  "served",
  "ends",
] as const;
export type CacheFolder = (typeof CACHE_FOLDERS)[number];

export function cacheHome(): string {
  const { QUICGAP_HOME, XDG_CACHE_HOME } = process.env;
  return resolve(QUICGAP_HOME || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "quicgap"));
}

/** Read once: DHCP may rename a machine in the middle of a run. */
const HOST_TAG = createHash("sha256").update(hostname()).digest("hex").slice(0, 8);

/**
 * A name for what a run or a build discards when it starts. The nodes of a cluster share a home folder, and the
 * machine's lock keeps none of the others out.
 */
export function ownName(name: string): string {
  return `${name}-${HOST_TAG}`;
}

/** Gives a whole folder its name, unless another machine has put its own there meanwhile. */
export function settle(finished: string, path: string): void {
  try {
    renameSync(finished, path);
  } catch (error) {
    if (codeOf(error) !== "ENOTEMPTY" && codeOf(error) !== "EEXIST") throw error;
  }
}

/** `$QUICGAP_HOME` may be a folder that holds other things, so the names say whose they are. */
export function cachePath(folder: CacheFolder): string {
  return join(cacheHome(), `quicgap-${folder === "content" ? ownName(folder) : folder}`);
}

/** Makes the folder and gives its path without symbolic links, which other mount namespaces need. */
export function makeCacheFolder(folder: CacheFolder): string {
  try {
    mkdirSync(cachePath(folder), { recursive: true });
    return realpathSync(cachePath(folder));
  } catch (error) {
    throw new MachineError(
      `the cache cannot be written: ${messageOf(error)}`,
      "Set QUICGAP_HOME to a folder of your own with a few GB free.",
    );
  }
}

export function emptyCache(): void {
  const remove = (folder: CacheFolder): void => rmSync(cachePath(folder), { recursive: true, force: true });
  for (const folder of ["layers", "python"] as const) {
    remove("discarded");
    // Renamed first, so that a half-deleted layer or environment is never taken for a whole one.
    if (existsSync(cachePath(folder))) renameSync(cachePath(folder), cachePath("discarded"));
  }
  CACHE_FOLDERS.forEach(remove);
  for (const name of existsSync(cacheHome()) ? readdirSync(cacheHome()) : []) {
    if (/^quicgap-content(-[\da-f]{8})?$/.test(name))
      rmSync(join(cacheHome(), name), { recursive: true, force: true });
  }
}

/** The path itself, or the nearest folder above it that exists. */
export function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

export function freeDiskBytes(path: string): number {
  const { bavail, bsize } = statfsSync(nearestExisting(path));
  return bavail * bsize;
}
