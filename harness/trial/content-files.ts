import { constants, copyFileSync, linkSync, mkdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { cacheHome, nearestExisting } from "../toolbox/cache.js";
import { sum } from "./reading.js";

function cacheDevice(): number {
  return statSync(nearestExisting(cacheHome())).dev;
}

/** The server's container has the rights of this user, but none of root's over other people's files. */
function canLink({ dev, uid, mode }: Stats, device: number): boolean {
  return dev === device && (uid === process.getuid?.() || (mode & constants.S_IROTH) !== 0);
}

/** The disk that `linkOrCopy` needs. */
export function copiedBytes(from: string, paths: readonly string[]): number {
  const device = cacheDevice();
  return sum(
    paths.map((path) => statSync(join(from, path))).map((file) => (canLink(file, device) ? 0 : file.size)),
  );
}

function linked(from: string, to: string): boolean {
  try {
    linkSync(from, to);
    return true;
  } catch {
    // Mounts of one disk, and the kernel's protection of other people's files, refuse links too.
    return false;
  }
}

/** Puts some of a folder's files into the content, so that the server sees those and nothing else. */
export function linkOrCopy(from: string, to: string, paths: readonly string[]): void {
  const device = cacheDevice();
  for (const path of paths) {
    const [original, served] = [realpathSync(join(from, path)), join(to, path)];
    mkdirSync(dirname(served), { recursive: true });
    if (!(canLink(statSync(original), device) && linked(original, served)))
      copyFileSync(original, served, constants.COPYFILE_EXCL);
  }
}
