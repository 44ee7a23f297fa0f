import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError } from "../harness/errors.js";
import { encodingOf, readFailureOf } from "../harness/saved-file.js";
import { quoted } from "../harness/study/quoted.js";

/** `shownAs` holds no credentials. */
export type SiteSource = { readonly shownAs: string } & (
  | { readonly kind: "url"; readonly url: URL }
  | { readonly kind: "har" | "folder" | "list"; readonly path: string }
);

const LIST_ENDING = /\.(txt|csv|list)$/i;
const FILE_ENDING = /\.(har|gz|json|txt|csv|list|html?)$/i;
const BARE_HOST =
  /^([^/@\s]*@)?(localhost|\[[\da-f:]+\]|[\p{L}\p{N}_-]+(\.[\p{L}\p{N}_-]+)+\.?)(:\d+)?([/?#]|$)/iu;
const SCHEME = /^[a-z][a-z\d+.-]*:\/\//i;

function withoutCredentials(text: string): string {
  return text.replace(/^([a-z][a-z\d+.-]*:\/\/)[^/?#]*@|^[^/?#]*:[^/?#]*@/i, "$1");
}

function urlSource(text: string): SiteSource {
  const shownAs = withoutCredentials(text);
  if (!/^https?:/i.test(text) || !URL.canParse(text))
    throw new InputError(`${quoted(shownAs)} is not an http or https URL`);
  return { kind: "url", url: new URL(text), shownAs };
}

function kindAt(path: string): "har" | "folder" | "list" | Error {
  try {
    if (statSync(path).isDirectory()) return "folder";
    return LIST_ENDING.test(path) ? "list" : "har";
  } catch (error) {
    return error as Error;
  }
}

/** A file or folder at `path` wins over a domain of the same name. */
export function siteSource(text: string, path: string): SiteSource {
  if (SCHEME.test(text)) return urlSource(text);
  const kind = kindAt(path);
  if (typeof kind === "string") {
    if (kind === "har" && /\.html?$/i.test(path))
      throw new InputError(`${quoted(text)} is one file of a site`, "Give the folder that holds it.");
    return { kind, path, shownAs: text };
  }
  if (BARE_HOST.test(text) && !FILE_ENDING.test(text.split("/")[0] ?? "") && !/\.har$/i.test(text))
    return urlSource(`https://${text}`);
  throw new InputError(
    `${quoted(withoutCredentials(text))} cannot be read: ${readFailureOf(kind)}`,
    "Give a URL, a HAR, a folder of files, or a list of those in a .txt or .csv file.",
  );
}

/** Top-site lists have `rank,domain`, with more columns or without, or `origin,rank`. */
function entryOf(line: string): string {
  const fields = line.split(/[,;\t]/).map((field) => field.trim().replace(/^"(.*)"$/, "$1"));
  const isRank = (field = ""): boolean => /^\d+$/.test(field);
  if (fields.length > 1 && isRank(fields[0])) return fields.find((field) => !isRank(field)) || line;
  const [origin = "", rank] = fields;
  const isRanked = fields.length === 2 && isRank(rank) && /^(https?:\/\/)?[^/?]+$/.test(origin);
  return isRanked ? origin : line.replace(/^"(.*)"$/, "$1");
}

export function parseSiteList(bytes: Uint8Array): string[] {
  const lines = new TextDecoder(encodingOf(bytes))
    .decode(bytes)
    .split(/\r\n?|\n/)
    .map((line) => line.replace(/(^|\s)#.*/, "").trim())
    .filter((line) => line !== "");
  const hasHeading =
    /^[^./]*[,;\t][^./]*$|^"?(domain|url|origin)"?$/i.test(lines[0] ?? "") && !/^"?\d/.test(lines[0] ?? "");
  return [...new Set(lines.slice(hasHeading ? 1 : 0).map(entryOf))];
}

export interface ListEntry {
  readonly shownAs: string;
  /** Or why the line is none. */
  readonly source: SiteSource | InputError;
}

/** Paths are relative to the list. */
export function readSiteList(path: string, shownAs: string): ListEntry[] {
  let lines: string[];
  try {
    lines = parseSiteList(readFileSync(path));
  } catch (error) {
    throw new InputError(`${quoted(shownAs)} cannot be read: ${readFailureOf(error)}`);
  }
  if (lines.length === 0)
    throw new InputError(`${quoted(shownAs)} lists no site`, "Write one URL, domain, HAR or folder a line.");
  return lines.map((line) => {
    try {
      return { shownAs: withoutCredentials(line), source: siteSource(line, resolve(dirname(path), line)) };
    } catch (error) {
      if (error instanceof InputError) return { shownAs: withoutCredentials(line), source: error };
      throw error;
    }
  });
}
