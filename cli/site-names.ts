import { createHash } from "node:crypto";
import { basename } from "node:path";
import { BUILT_IN_SITES, SITE_GROUPS } from "../workloads/web/built-in/sites.js";
import { bareUrl } from "../workloads/web/record/traffic.js";
import { checkLibraryName, plainName } from "./library-name.js";
import type { SiteSource } from "./site-sources.js";

function defaultName(source: SiteSource): string {
  if (source.kind === "url") return plainName(source.url.host + source.url.pathname);
  const name = basename(source.path);
  return plainName(source.kind === "folder" ? name : name.replace(/\.(har(\.gz)?|json|txt|csv|list)$/i, ""));
}

export function siteName(source: SiteSource, chosen?: string): string {
  const name = chosen ?? defaultName(source);
  const isBuiltIn = [...BUILT_IN_SITES, ...SITE_GROUPS].some((each) => each.name === name.toLowerCase());
  checkLibraryName("site", name, isBuiltIn ? "it is a built-in one" : undefined);
  return name;
}

/** Names the members of a group. They do not depend on the list's order, so an edited list finds them again. */
export function memberNamer(sources: readonly SiteSource[]): (source: SiteSource) => string {
  const identityOf = (source: SiteSource): string =>
    source.kind === "url" ? bareUrl(source.url.href) : source.path;
  const claims = new Map<string, Set<string>>();
  for (const source of sources) {
    const name = defaultName(source);
    claims.set(name, (claims.get(name) ?? new Set<string>()).add(identityOf(source)));
  }
  return (source) => {
    const name = defaultName(source);
    // A folder with a mirror.json or an index.html in it is one site, and no group.
    if (!["", "mirror.json", "index.html"].includes(name) && claims.get(name)?.size === 1) return name;
    return `${name || "site"}-${createHash("sha256").update(identityOf(source)).digest("hex").slice(0, 6)}`;
  };
}
