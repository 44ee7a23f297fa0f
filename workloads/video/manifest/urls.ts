import { posix } from "node:path";
import { InputError } from "../../../harness/errors.js";
import { quoted } from "../../../harness/study/quoted.js";
import { MOST_URL_CHARACTERS } from "./limits.js";
import { childOf, type Element } from "./xml.js";

/** Stands for the manifest's folder. No manifest knows its name, so a URL that leaves it cannot come back. */
export const FOLDER_URL = `http://manifest.invalid/${Math.random().toString(36).slice(2)}/`;

export function checkRelative(url: string, what: string): void {
  // A browser drops tabs and line ends from a URL, and takes a backslash for a slash.
  if (!/^([a-z][a-z\d+\-_.]*:|[/\\])/i.test(url.replace(/[\t\n\r]/g, "").trim())) return;
  throw new InputError(
    `${what} ${quoted(url)} is remote or absolute`,
    "Only the lab's server can be asked. Put the files beside the manifest, and make the URL relative or remove it.",
  );
}

function leavesFolder(url: string, what: string): InputError {
  return new InputError(
    `${what} ${quoted(url)} leaves the manifest's folder`,
    "Only that folder is served. Move the manifest up to a folder that holds all its files, and adjust its URLs.",
  );
}

export function checkLength(url: string): void {
  if (url.length <= MOST_URL_CHARACTERS) return;
  throw new InputError(
    `the URL ${quoted(url)} is longer than ${MOST_URL_CHARACTERS} characters, which is the limit`,
  );
}

function resolved(url: string, base: string, what: string): URL {
  checkLength(url);
  checkRelative(url, what);
  const result = new URL(url, base);
  if (!result.href.startsWith(FOLDER_URL)) throw leavesFolder(url, what);
  return result;
}

export function baseUrlOf(element: Element, parentUrl: string): string {
  const url = childOf(element, "BaseURL")?.text;
  return url === undefined ? parentUrl : resolved(url, parentUrl, "BaseURL").href;
}

function decoded(url: string): string {
  try {
    if (!url.includes("%00")) return decodeURIComponent(url);
  } catch {}
  throw new InputError(
    `the URL ${quoted(url)} has a broken percent-encoding`,
    "Write a % in a file's name as %25.",
  );
}

/** The file that the server answers with. An empty `url` stands for the base itself. */
export function pathOf(url: string, base: string): string {
  const { origin, pathname } = resolved(url, base, "the segment URL");
  const path = decoded(`${origin}${pathname}`.slice(FOLDER_URL.length));
  // nginx decodes %2F before it resolves dots.
  if (path.split("/").includes("..")) throw leavesFolder(path, "the segment URL");
  if (path === "" || path.endsWith("/")) {
    throw new InputError(
      "it names no file for its initialization or its media",
      "It needs a BaseURL that is a file, or a SegmentTemplate or SegmentList that names both.",
    );
  }
  return posix.normalize(`./${path}`);
}

export type TemplateValues = Readonly<Record<string, string | number | undefined>>;

const IDENTIFIER = /\$(RepresentationID|Number|Bandwidth|Time)?(?:%0(\d+)([diouxX]))?\$/g;
const RADIXES: Readonly<Record<string, number>> = { o: 8, x: 16, X: 16 };

export function filled(template: string, values: TemplateValues): string {
  checkLength(template);
  return template.replace(IDENTIFIER, (match, name?: string, width = "0", format = "d") => {
    const value = name === undefined ? undefined : values[name];
    if (value === undefined) return name === undefined ? "$" : match;
    const text = typeof value === "string" ? value : value.toString(RADIXES[format] ?? 10);
    const characters = Math.min(Number(width), MOST_URL_CHARACTERS + 1);
    return (format === "X" ? text.toUpperCase() : text).padStart(characters, "0");
  });
}
