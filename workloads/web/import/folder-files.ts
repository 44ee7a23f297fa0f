import { lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, sep } from "node:path";
import { InputError } from "../../../harness/errors.js";
import { readFailureOf } from "../../../harness/saved-file.js";
import type { Notes } from "../mirror/notes.js";

export const FOLDER_LIMITS = { names: 50_000, totalBytes: 2e9, fileBytes: 5e8 } as const;
/** As in Linux. */
const MOST_LINKS = 40;

export interface SiteFile {
  /** From the site's folder, with forward slashes. */
  readonly name: string;
  readonly path: string;
}

export interface Selection {
  /** Links may lead anywhere below this, and absolute ones start here: for an unpacked Debian package. */
  readonly root?: string;
  /** Is asked about files, not folders. */
  readonly only?: (relativePath: string) => boolean;
}

function reading<T>(shownAs: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new InputError(`cannot read ${shownAs}: ${readFailureOf(error)}`);
  }
}

export function contentOf(file: SiteFile, shownAs: string): Buffer {
  return reading(join(shownAs, file.name), () => readFileSync(file.path));
}

/** `realpath` as if `root` were `/`, but a way above it is an error. */
function resolveBelow(root: string, folder: string, name: string): string {
  const ahead = [name];
  let [path, links] = [folder, 0];
  for (let part = ahead.shift(); part !== undefined; part = ahead.shift()) {
    if (part === ".." && path === root) throw new Error("leads out");
    path = join(path, part);
    if (!lstatSync(path).isSymbolicLink()) continue;
    if (++links > MOST_LINKS) throw new Error("loops");
    const target = readlinkSync(path);
    ahead.unshift(...target.split(sep));
    path = isAbsolute(target) ? root : dirname(path);
  }
  return path;
}

/** Undefined for a link that is broken, loops, leads out, or leads to something hidden. */
function targetOf(top: string, root: string | undefined, folder: string, name: string): string | undefined {
  try {
    const path = root === undefined ? realpathSync(join(folder, name)) : resolveBelow(root, folder, name);
    const fence = join(root ?? top, sep);
    const isInside = join(path, sep).startsWith(fence);
    return isInside && !path.slice(fence.length - 1).includes(`${sep}.`) ? path : undefined;
  } catch {
    return undefined;
  }
}

/** In an order that depends on the names alone. */
export function siteFiles(
  path: string,
  shownAs: string,
  notes: Notes,
  { root, only }: Selection = {},
): SiteFile[] {
  const top = reading(shownAs, () => realpathSync(path));
  if (!statSync(top).isDirectory()) throw new InputError(`${shownAs} is not a folder`);
  const realRoot = root === undefined ? undefined : reading(root, () => realpathSync(root));
  const tooLarge = (what: string): InputError =>
    new InputError(
      `${shownAs} holds ${what}, the limit for a site`,
      "Name the folder of the built site alone.",
    );
  const files: SiteFile[] = [];
  let [names, totalBytes] = [0, 0];

  const walk = (folder: string, prefix: string, above: readonly string[]): void => {
    for (const own of reading(join(shownAs, prefix), () => readdirSync(folder)).sort()) {
      if (own.startsWith(".")) continue;
      if (++names > FOLDER_LIMITS.names) throw tooLarge(`over ${FOLDER_LIMITS.names} files and folders`);
      const name = prefix + own;
      const target = targetOf(top, realRoot, folder, own);
      if (target === undefined || above.includes(target)) {
        if (only?.(name) !== false)
          notes.add("Left out, as links that lead outside, nowhere or in a loop", name);
        continue;
      }
      const stats = reading(join(shownAs, name), () => statSync(target));
      if (stats.isDirectory()) walk(target, `${name}/`, [...above, target]);
      else if (only?.(name) === false) continue;
      else if (!stats.isFile()) notes.add("Left out, as not plain files", name);
      else {
        totalBytes += stats.size;
        if (stats.size > FOLDER_LIMITS.fileBytes)
          throw tooLarge(`${name}, a file of over ${FOLDER_LIMITS.fileBytes / 1e6} MB`);
        if (totalBytes > FOLDER_LIMITS.totalBytes)
          throw tooLarge(`over ${FOLDER_LIMITS.totalBytes / 1e6} MB`);
        files.push({ name, path: target });
      }
    }
  };
  walk(top, "", [top]);
  return files;
}
