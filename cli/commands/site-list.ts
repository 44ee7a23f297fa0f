import { readdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../harness/errors.js";
import { counted } from "../../harness/report/prose.js";
import { BUILT_IN_SITES, SITE_GROUPS } from "../../workloads/web/built-in/sites.js";
import { siteNames, sitesFolder } from "../../workloads/web/library.js";
import { isMirror, readMirror } from "../../workloads/web/mirror/store.js";
import { columns, printResult } from "../output.js";
import type { JsonFlag } from "../program.js";
import { builtInSiteRows } from "../site-built-ins.js";
import { COUNT_HEADINGS, countCells, countsOf, type SiteCounts } from "../site-summary.js";

type Listed = { readonly name: string; readonly path: string } & (
  | (SiteCounts & { readonly source: string; readonly members?: readonly string[] })
  | { readonly error: string }
);

function listed(name: string): Listed {
  const path = join(sitesFolder(), name);
  try {
    if (isMirror(path)) {
      const { mirror } = readMirror(path);
      return { name, path, source: mirror.source, ...countsOf([mirror]) };
    }
    const members = readdirSync(path).filter((member) => isMirror(join(path, member)));
    const mirrors = members.map((member) => readMirror(join(path, member)).mirror);
    return { name, path, source: "list", members, ...countsOf(mirrors) };
  } catch (error) {
    return { name, path, error: messageOf(error) };
  }
}

function ownText(sites: readonly Listed[]): string {
  if (sites.length === 0) return "Your sites\n  none; `quicgap site add` adds them";
  const rows = sites.map((site) =>
    "error" in site
      ? [site.name, "damaged", ...COUNT_HEADINGS.map(() => "-")]
      : [
          site.name,
          site.members ? `list of ${counted(site.members.length, "site")}` : site.source,
          ...countCells(site),
        ],
  );
  return [
    `Your sites, in ${sitesFolder()}`,
    columns([["name", "from", ...COUNT_HEADINGS], ...rows]),
    ...sites.flatMap((site) => ("error" in site ? [`  ${site.name}: ${site.error}`] : [])),
  ].join("\n");
}

export function siteListCommand({ json }: JsonFlag): void {
  const listing = {
    sites: siteNames().map(listed),
    builtIn: BUILT_IN_SITES.map(({ name, help, synthetic }) => ({ name, help, synthetic })),
    groups: SITE_GROUPS,
  };
  const builtIn = columns(builtInSiteRows().map(({ name, help }) => [name, help]));
  printResult(json, listing, () => `${ownText(listing.sites)}\n\nBuilt-in sites\n${builtIn}`);
}
