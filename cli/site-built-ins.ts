import { BUILT_IN_SITES, SITE_GROUPS } from "../workloads/web/built-in/sites.js";

/** The synthetic sites are too many to list, so their groups stand for them. */
export function builtInSiteRows(): { name: string; help: string }[] {
  const synthetic = BUILT_IN_SITES.filter((site) => site.synthetic).map(({ name }) => name);
  const range = { name: `${synthetic[0]} to ${synthetic.at(-1)}`, help: "one synthetic site each" };
  return [
    ...[...SITE_GROUPS, ...BUILT_IN_SITES.filter((site) => !site.synthetic)].map(({ name, help }) => ({
      name,
      help,
    })),
    ...(synthetic.length > 0 ? [range] : []),
  ];
}
