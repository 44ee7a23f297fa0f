import { readdirSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { cacheHome } from "../toolbox/cache.js";

/** Not one of the cache's folders: an imported trace may be the only copy, so `clean` leaves it. */
export function libraryFolder(): string {
  return join(cacheHome(), "quicgap-traces");
}

/** The file or folder of an imported or fetched trace: `my-walk`, `lumos5g`, `lumos5g/5G`. */
export function libraryPath(name: string): string | undefined {
  const parts = name.replace(/\/$/, "").split("/");
  // A leading dot is a way out, or an entry that is still being written.
  if (parts.some((part) => part === "" || part.startsWith("."))) return undefined;
  const path = join(libraryFolder(), ...parts);
  try {
    return realpathSync(path).startsWith(realpathSync(libraryFolder()) + sep) ? path : undefined;
  } catch {
    return undefined;
  }
}

/** Sorted. None where the folder is not there yet. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

/** Each entry, and the groups directly inside it. The files of a group are too many to list. */
export function libraryNames(): string[] {
  const isGroup = (name: string): boolean => {
    const path = libraryPath(name);
    return path !== undefined && statSync(path).isDirectory();
  };
  return namesIn(libraryFolder())
    .filter((name) => libraryPath(name) !== undefined)
    .flatMap((name) => [
      name,
      ...namesIn(join(libraryFolder(), name))
        .map((inner) => `${name}/${inner}`)
        .filter(isGroup),
    ]);
}
