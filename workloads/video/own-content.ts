import {
  constants,
  copyFileSync,
  linkSync,
  mkdirSync,
  realpathSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type { Factor } from "../../harness/study/factor.js";
import { inputFactor, inputNameOf, inputPathOf } from "../../harness/study/input-factor.js";
import { cacheHome, nearestExisting } from "../../harness/toolbox/cache.js";
import { sum } from "../../harness/trial/reading.js";
import { readManifest } from "./manifest/read.js";
import type { Presentation } from "./presentation.js";

export const manifestFactor: Factor<string> = inputFactor({
  name: "manifest",
  help: "your own DASH video in place of the ladder: an MPD with its segments beside it",
  defaults: [],
  noun: "manifest",
  inspect: (path, shownAs) => JSON.stringify([...readManifest(path, shownAs).fileBytes]),
});

interface OwnContent {
  readonly folder: string;
  readonly presentation: Presentation;
}

const known = new Map<string, OwnContent>();

/** For a level of `manifest`. */
export function ownContent(level: string): OwnContent {
  const path = inputPathOf(level) ?? level;
  const content = known.get(level) ?? {
    folder: dirname(path),
    presentation: readManifest(path, inputNameOf(level)),
  };
  known.set(level, content);
  return content;
}

/** The server's container has the rights of this user, but none of root's over other people's files. */
function canLink({ dev, uid, mode }: Stats): boolean {
  const isReadable = uid === process.getuid?.() || (mode & constants.S_IROTH) !== 0;
  return isReadable && dev === statSync(nearestExisting(cacheHome())).dev;
}

/** The disk that `publishOwn` needs for these files. */
export function copiedBytes(level: string, paths: readonly string[]): number {
  const files = paths.map((path) => statSync(join(ownContent(level).folder, path)));
  return sum(files.map((file) => (canLink(file) ? 0 : file.size)));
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

/** Puts the files where the server sees them and nothing else of the user's. */
export function publishOwn(level: string, paths: readonly string[], folder: string, name: string): void {
  const own = ownContent(level);
  for (const path of paths) {
    const [from, to] = [realpathSync(join(own.folder, path)), join(folder, path)];
    mkdirSync(dirname(to), { recursive: true });
    if (!(canLink(statSync(from)) && linked(from, to))) copyFileSync(from, to, constants.COPYFILE_EXCL);
  }
  writeFileSync(join(folder, name), own.presentation.manifestText, { flag: "wx" });
}
