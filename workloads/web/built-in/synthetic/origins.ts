import type { Random } from "./random.js";
import type { Shape } from "./shapes.js";

export interface Origins {
  readonly page: string;
  /** The page's own comes first. */
  readonly firstParty: readonly string[];
  readonly thirdParty: readonly string[];
}

const SERVICES = ["cdn", "tags", "ads", "media", "metrics", "widgets"];

/** Shared by all sites. Each has a registrable domain of its own. */
const THIRD_PARTIES = Array.from(
  { length: 60 },
  (_, index) => `https://${SERVICES[index % SERVICES.length]}.synthetic-vendor-${index + 1}.test`,
);

export function drawOrigins({ name, objectCount }: Shape, random: Random): Origins {
  const wanted = Math.round(1.2 * Math.sqrt(objectCount) * Math.exp(0.35 * random.normal()));
  const count = Math.max(3, Math.min(wanted, 30, Math.floor(objectCount / 2)));
  const page = `https://www.${name}.test`;
  const ownCount = Math.min(1 + random.below(3), count - 1);
  const firstParty = [page, `https://static.${name}.test`, `https://images.${name}.test`].slice(0, ownCount);
  const thirdParty = new Set<string>();
  while (thirdParty.size < count - ownCount) thirdParty.add(random.pickSkewed(THIRD_PARTIES));
  return { page, firstParty, thirdParty: [...thirdParty] };
}
