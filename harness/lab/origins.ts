import type { Authority } from "./certificates.js";
import type { Lab, NamedOrigins, Origin } from "./lab.js";

const FALLBACK_NAME = "missing.quicgap.test";

function numbered(count: number): NamedOrigins {
  const places = Array.from({ length: count }, (_, index) => ({
    hostname: `www.origin${index + 1}.test`,
    port: 443,
  }));
  return { places, areShared: false };
}

/** Gives out origins for one trial after another. A certificate is made once. */
export function originLender(authority: Authority, addressOf: (index: number) => string): Lab["origins"] {
  const certificates = new Map<string, Awaited<ReturnType<Authority["issue"]>>>();
  const originAt = async (hostname: string, index: number, names = [hostname]): Promise<Origin> => {
    const certificate = certificates.get(names.join()) ?? (await authority.issue(names));
    certificates.set(names.join(), certificate);
    return { hostname, address: addressOf(index), ...certificate };
  };
  return async (wanted) => {
    const { places, areShared } = typeof wanted === "number" ? numbered(wanted) : wanted;
    const names = [...new Set(places.map(({ hostname }) => hostname))];
    const origins: Origin[] = [];
    for (const { hostname, port } of places) {
      const origin = await (areShared
        ? originAt(hostname, 0, names)
        : originAt(hostname, names.indexOf(hostname)));
      origins.push({ ...origin, port });
    }
    if (typeof wanted !== "number")
      origins.push({ ...(await originAt(FALLBACK_NAME, names.length)), isFallback: true });
    return origins;
  };
}
