import type { Sighting } from "../mirror/mirror.js";
import type { Traffic } from "./traffic.js";

function protocolsByUrl({ transfers }: Traffic): Map<string, string> {
  const protocols = new Map<string, string>();
  for (const { url, protocol } of transfers.values()) if (protocol) protocols.set(url, protocol);
  return protocols;
}

export function sightingsOf(first: Traffic, second?: Traffic): Sighting[] {
  const [before, after] = [protocolsByUrl(first), second && protocolsByUrl(second)];
  return [...new Set([...before.keys(), ...(after?.keys() ?? [])])].map((url) => ({
    url,
    firstVisit: before.get(url),
    secondVisit: after?.get(url),
  }));
}

export function hasUnusedHttp3({ transfers }: Traffic): boolean {
  return [...transfers.values()].some(({ offersHttp3, protocol }) => offersHttp3 && protocol !== "h3");
}
