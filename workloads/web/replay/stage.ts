import { readFileSync, writeFileSync } from "node:fs";
import { relative } from "node:path";
import type { NamedOrigins } from "../../../harness/lab/lab.js";
import type { Route } from "../../../harness/trial/server.js";
import { decodeBody, encodeBody } from "../mirror/coding.js";
import type { Header, MirrorObject, StoredMirror } from "../mirror/mirror.js";
import { bodyPath } from "../mirror/store.js";
import { headerOf, routesOf } from "./routes.js";
import { aliasWriter, servedUrl } from "./urls.js";

/** A mirror in the content, as the lab serves it. */
export interface Staged {
  readonly pages: readonly string[];
  readonly recordedAtMs: number;
  readonly routes: readonly Route[];
  readonly places: NamedOrigins["places"];
}

/** Gives the path of a body whose links lead to aliases: a new file, if that changed anything. */
function withAliases(object: MirrorObject, path: string, rewrite: (text: string) => string): string {
  if (!/text|script|json|xml/i.test(headerOf(object, "content-type") ?? "text")) return path;
  const coding = headerOf(object, "content-encoding");
  const stored = readFileSync(path);
  // As Latin-1, any bytes come back as they were.
  const text = Buffer.from(coding ? decodeBody(stored, coding) : stored).toString("latin1");
  const rewritten = rewrite(text);
  if (rewritten === text) return path;
  const bytes = Buffer.from(rewritten, "latin1");
  writeFileSync(`${path}.aliased`, coding ? encodeBody(bytes, coding, object.bytes) : bytes);
  return `${path}.aliased`;
}

export function stageMirror(stored: StoredMirror, contentFolder: string): Staged {
  const { objects, pages, recordedAt } = stored.mirror;
  const rewrite = aliasWriter(objects.map(({ url }) => url));
  const routes = routesOf(
    objects.map((object) => {
      const file = object.body && bodyPath(stored, object.body);
      return {
        ...object,
        headers: object.headers.map(([name, value]): Header => [name, rewrite?.(value) ?? value]),
        path: file && relative(contentFolder, rewrite ? withAliases(object, file, rewrite) : file),
      };
    }),
  );
  const origins = [...new Set(routes.map(({ url }) => new URL(url).origin))].map((origin) => new URL(origin));
  return {
    pages: pages.map(servedUrl),
    recordedAtMs: Date.parse(recordedAt),
    routes,
    places: origins.map(({ hostname, port }) => ({ hostname, port: Number(port || 443) })),
  };
}
