import { InputError } from "../../harness/errors.js";
import type { Offering } from "../../harness/serve/offering.js";
import { quoted } from "../../harness/study/quoted.js";
import { stagedSite } from "./content.js";
import { datedAt } from "./replay/routes.js";
import { siteFactor, siteOf } from "./site-factor.js";

export const webOffering: Offering = {
  workload: "web",
  heading: "Mirrors",
  factors: [{ ...siteFactor, help: "a built-in or added site or group, a HAR, or a folder" }],
  isPublic: false,
  async offer(cells, folder) {
    const pages = cells.map((cell) => ({ ...siteOf(cell), ...stagedSite(cell, folder) }));
    for (const { key, name, url } of pages) {
      const rival = pages.find((other) => other.url === url && other.key !== key);
      if (rival)
        throw new InputError(
          `${quoted(name)} and ${quoted(rival.name)} are both ${url}`,
          "Serve one at a time.",
        );
    }
    const sites = [...new Map(pages.map((page) => [page.key, page])).values()];
    return {
      offers: pages.map(({ name, url }) => ({ title: name, url })),
      routes: sites.flatMap(({ routes, recordedAtMs }) =>
        routes.map((route) => datedAt(route, recordedAtMs, Date.now())),
      ),
      places: sites.flatMap(({ places }) => places),
    };
  },
};
