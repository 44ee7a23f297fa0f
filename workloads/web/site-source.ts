import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../harness/errors.js";
import { sha256Of, stampOf } from "../../harness/study/input-store.js";
import { quoted } from "../../harness/study/quoted.js";
import { folderFingerprint, importFolder } from "./import/folder.js";
import { importHar } from "./import/har.js";
import type { Mirror } from "./mirror/mirror.js";
import { isMirror, readMirror } from "./mirror/store.js";

export type SourceKind = "mirror" | "har" | "folder";

export function kindOf(path: string): SourceKind {
  if (!statSync(path).isDirectory()) return "har";
  return isMirror(path) ? "mirror" : "folder";
}

/** The mirrors and HARs in a folder that is no site itself. */
export function sitesIn(path: string): string[] {
  if (kindOf(path) !== "folder" || existsSync(join(path, "index.html"))) return [];
  return readdirSync(path)
    .filter((name) => !name.startsWith(".") && (/\.har(\.gz)?$/i.test(name) || isMirror(join(path, name))))
    .sort();
}

/** `into` is where it is written; without that it is only checked. A mirror needs no importing. */
export function importSite(path: string, shownAs: string, into?: string): Mirror {
  const kind = kindOf(path);
  if (kind === "mirror") return readMirror(path).mirror;
  if (/\.(txt|csv|html?)$/i.test(path) && kind === "har") {
    throw new InputError(
      `${quoted(shownAs)} is no HAR, mirror or folder`,
      /html?$/i.test(path)
        ? "Give the folder that holds it."
        : "`quicgap site add` records the sites of a list.",
    );
  }
  return (kind === "har" ? importHar : importFolder)(path, shownAs, into);
}

const previews = new Map<string, Mirror>();

/** What the site's mirror will hold, but for its bodies' exact sizes. */
export function previewOf(path: string, shownAs: string): Mirror {
  const key = JSON.stringify([path, stampOf(path)]);
  const mirror = previews.get(key) ?? importSite(path, shownAs);
  previews.set(key, mirror);
  return mirror;
}

/** Throws an `InputError` for what cannot be replayed. It differs for any other content. */
export function fingerprintOf(path: string, shownAs: string): string {
  const members = sitesIn(path);
  if (members.length > 0)
    return JSON.stringify(
      members.map((name) => [name, fingerprintOf(join(path, name), join(shownAs, name))]),
    );
  previewOf(path, shownAs);
  const kind = kindOf(path);
  if (kind === "folder") return folderFingerprint(path);
  return sha256Of(kind === "har" ? path : join(path, "mirror.json"));
}
