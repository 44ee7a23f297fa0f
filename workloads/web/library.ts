import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { cacheHome } from "../../harness/toolbox/cache.js";
import { namesIn } from "../../harness/traces/library.js";

/** Not one of the cache's folders: a site cannot be recorded again as it was, so `clean` leaves it. */
export function sitesFolder(): string {
  const { XDG_DATA_HOME } = process.env;
  return XDG_DATA_HOME ? resolve(XDG_DATA_HOME, "quicgap", "sites") : join(cacheHome(), "quicgap-sites");
}

/** The folder of a mirror or of a group of them: `shop`, `top-100`, `top-100/example.com`. */
export function sitePath(name: string): string | undefined {
  const parts = name.replace(/\/$/, "").split("/");
  // A leading dot is a way out, or a site that is still being written.
  if (parts.length > 2 || parts.some((part) => part === "" || part.startsWith("."))) return undefined;
  const path = join(sitesFolder(), ...parts);
  try {
    const isInsideMirror =
      parts.length === 2 && statSync(join(path, "..", "mirror.json"), { throwIfNoEntry: false });
    return statSync(path).isDirectory() && !isInsideMirror ? path : undefined;
  } catch {
    return undefined;
  }
}

/** Mirrors and groups. The members of a group are too many to list. */
export function siteNames(): string[] {
  return namesIn(sitesFolder()).filter((name) => sitePath(name) !== undefined);
}
