import { join } from "node:path";
import { InputError } from "../../harness/errors.js";
import type { Factor, Levels, Member } from "../../harness/study/factor.js";
import { inputFactor, inputNameOf, inputPathOf } from "../../harness/study/input-factor.js";
import { parseInputLevel, wholeLevel } from "../../harness/study/input-level.js";
import { quoted } from "../../harness/study/quoted.js";
import { BUILT_IN_SITES, type BuiltInSite, SITE_GROUPS } from "./built-in/sites.js";
import { siteNames, sitePath } from "./library.js";
import { fingerprintOf, previewOf, sitesIn } from "./site-source.js";

/** What a cell loads. Cells with the same `key` share a mirror. */
export type Site = { readonly key: string; readonly name: string; readonly pageIndex: number } & (
  | { readonly builtIn: BuiltInSite; readonly path?: undefined }
  | { readonly builtIn?: undefined; readonly path: string }
);

function groupLabel({ name, members }: (typeof SITE_GROUPS)[number]): string {
  const isMixed =
    !name.includes("synthetic") &&
    BUILT_IN_SITES.some((site) => site.synthetic && members.includes(site.name));
  return isMixed ? `${name} (partly synthetic)` : name;
}

function labelsOf(sites: readonly BuiltInSite[]): Record<string, string> {
  return Object.fromEntries(sites.map(({ name }) => [name, name]));
}

function membersOf(level: string): Member[] | undefined {
  const path = inputPathOf(level);
  if (path === undefined)
    return SITE_GROUPS.find(({ name }) => name === level)?.members.map((name) => ({ name, level: name }));
  const sites = sitesIn(path);
  if (sites.length > 0) return sites.map((name) => ({ name, level: `${level}/${name}` }));
  const { pages } = previewOf(path, inputNameOf(level));
  return pages.length > 1
    ? pages.map((name, index) => ({ name, level: `${level}/${index + 1}` }))
    : undefined;
}

const anySite = inputFactor({
  name: "site",
  help: "what to load: a built-in or added site or group, a HAR, a folder of files, or a folder of HARs",
  defaults: ["sample"],
  noun: "site",
  takesFolders: true,
  words: {
    ...Object.fromEntries(SITE_GROUPS.map((group) => [group.name, groupLabel(group)])),
    ...labelsOf(BUILT_IN_SITES.filter(({ synthetic }) => !synthetic)),
  },
  moreWords: labelsOf(BUILT_IN_SITES.filter(({ synthetic }) => synthetic)),
  library: { pathOf: sitePath, names: siteNames },
  groups: { key: "page", membersOf },
  inspect: fingerprintOf,
});

export const siteFactor: Factor<string> = {
  ...anySite,
  files: anySite.files && {
    ...anySite.files,
    resolve(text, folder) {
      if (/^https?:\/\//i.test(text))
        throw new InputError(
          `${quoted(text)} is a live site, and the lab replays mirrors`,
          "Record it first: quicgap site add URL",
        );
      return anySite.files?.resolve(text, folder) ?? { level: text };
    },
  },
};

export function siteOf({ site: level = "" }: Levels): Site {
  const builtIn = BUILT_IN_SITES.find(({ name }) => name === level);
  if (builtIn) return { key: level, name: level, pageIndex: 0, builtIn };
  const [path, member] = [inputPathOf(level), parseInputLevel(level)?.member];
  if (path === undefined) throw new InputError(`this quicgap has no site ${quoted(level)}`);
  if (member !== undefined && sitesIn(path).length > 0)
    return { key: level, name: member, pageIndex: 0, path: join(path, member) };
  return { key: wholeLevel(level), name: inputNameOf(level), pageIndex: Number(member ?? 1) - 1, path };
}
