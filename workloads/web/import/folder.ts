import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { createRequire } from "node:module";
import { extname } from "node:path";
import { InputError } from "../../../harness/errors.js";
import type { Header, Mirror } from "../mirror/mirror.js";
import { Notes } from "../mirror/notes.js";
import { MirrorBuilder } from "../mirror/store.js";
import { contentOf, type Selection, type SiteFile, siteFiles } from "./folder-files.js";

export interface FolderOptions extends Selection {
  readonly hostname?: string;
  /** A file's path from the folder. */
  readonly page?: string;
}

const INDEX = "index.html";
/** Fixed, so that the same files always give the same mirror. */
const RECORDED_AT = "2025-01-01T00:00:00.000Z";
const TEXTUAL = /^text\/|[/+](json|xml|javascript)$/;
const COMPRESSIBLE_BINARY = /^(application\/wasm|font\/(ttf|otf))$/;
/** Below this gzip gains nothing, and servers are commonly set to leave it. */
const SMALLEST_GZIPPED_BYTES = 256;

function sha256(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

function headersFor(name: string, body: Buffer): Header[] {
  const mime = createRequire(import.meta.url)("mime-types") as { lookup(extension: string): string | false };
  const type = mime.lookup(extname(name)) || "application/octet-stream";
  const isText = TEXTUAL.test(type);
  const isGzipped = (isText || COMPRESSIBLE_BINARY.test(type)) && body.length >= SMALLEST_GZIPPED_BYTES;
  return [
    // Any other charset is for the file itself to declare.
    ["content-type", isText && isUtf8(body) ? `${type}; charset=utf-8` : type],
    ...(isGzipped ? [["content-encoding", "gzip"] as const] : []),
    ["etag", `"${sha256(body).slice(0, 16)}"`],
    ["cache-control", "max-age=3600"],
  ];
}

/** Escapes only what a link to the file must: `URL` does the rest as a browser does. */
function urlOf(hostname: string, name: string): string {
  return new URL(`https://${hostname}/${name.replace(/[%#?\\\s]/g, encodeURIComponent)}`).href;
}

function folderOfIndex(name: string): string | undefined {
  return name === INDEX || name.endsWith(`/${INDEX}`) ? name.slice(0, -INDEX.length) : undefined;
}

function startPage(files: readonly SiteFile[], shownAs: string, asked: string | undefined): string {
  const names = files.map(({ name }) => name);
  if (names.includes(asked ?? INDEX)) return asked ?? INDEX;
  const pages = names.filter((name) => /\.html?$/i.test(name));
  const onTop = pages.filter((name) => !name.includes("/"));
  const [sole, second] = onTop.length > 0 ? onTop : pages;
  if (asked === undefined && sole !== undefined && second === undefined) return sole;
  throw new InputError(
    `${shownAs} has no ${asked ?? INDEX}`,
    pages.length === 0
      ? "It holds no HTML file at all."
      : `Its HTML files: ${pages.slice(0, 5).join(", ")}${pages.length > 5 ? ", …" : "."}`,
    `Name the folder of the built site, or copy its first page to ${asked ?? INDEX}.`,
  );
}

/** A static site, as an ordinary server would serve it. Without `into` it only checks: see `MirrorBuilder`. */
export function importFolder(
  path: string,
  shownAs: string,
  into: string | undefined,
  options: FolderOptions = {},
): Mirror {
  const { hostname = "www.site.test" } = options;
  const notes = new Notes();
  const files = siteFiles(path, shownAs, notes, options);
  const page = startPage(files, shownAs, options.page);
  const builder = new MirrorBuilder(into);
  const add = (name: string, status: number, headers: readonly Header[], body: Uint8Array): void =>
    builder.add({ method: "GET", url: urlOf(hostname, name), status, headers, body });
  try {
    for (const file of files) {
      const body = contentOf(file, shownAs);
      const headers = headersFor(file.name, body);
      const folder = folderOfIndex(file.name);
      add(file.name, 200, headers, body);
      if (folder !== undefined) add(folder, 200, headers, body);
      if (folder) add(folder.slice(0, -1), 301, [["location", urlOf(hostname, folder)]], new Uint8Array());
    }
    return builder.finish({
      source: "folder",
      recordedAt: RECORDED_AT,
      pages: [urlOf(hostname, folderOfIndex(page) ?? page)],
      missingBodies: [],
      notes: notes.sentences(),
    });
  } finally {
    builder.discard();
  }
}

/** The same for the same names and content, wherever and whenever they were written. */
export function folderFingerprint(path: string): string {
  const lines = siteFiles(path, path, new Notes()).map((file) => {
    const content = contentOf(file, path);
    return [file.name, content.length, sha256(content)];
  });
  return sha256(Buffer.from(JSON.stringify(lines)));
}
