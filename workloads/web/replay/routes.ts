import type { Route } from "../../../harness/trial/server.js";
import type { Header, MirrorObject } from "../mirror/mirror.js";
import { servedUrl } from "./urls.js";

/** They would have the browser send reports, or wait for a fact that is not in the mirror. */
const DROPPED = new Set(["nel", "report-to", "reporting-endpoints", "expect-ct", "public-key-pins"]);
const UPGRADE: Header = ["content-security-policy", "upgrade-insecure-requests"];

export function headerOf({ headers }: Pick<Route, "headers">, wanted: string): string | undefined {
  return headers.find(([name]) => name === wanted)?.[1];
}

function servedHeader([name, value]: Header): Header {
  if (!/^http:\/\//i.test(value) || !URL.canParse(value)) return [name, value];
  if (name === "location") return [name, servedUrl(value)];
  return [name, name === "access-control-allow-origin" ? new URL(servedUrl(value)).origin : value];
}

function redirectsToItself(route: Route): boolean {
  const location = route.status >= 300 && route.status < 400 ? headerOf(route, "location") : undefined;
  return (
    location !== undefined &&
    URL.canParse(location, route.url) &&
    new URL(location, route.url).href === route.url
  );
}

/** Browsers leave preflights out of many HARs, and without one a recorded answer is out of reach. */
function preflightOf(route: Route): Route[] {
  const allowed = route.headers.filter(([name]) => /^access-control-allow-(origin|credentials)$/.test(name));
  const isApi = route.method !== "GET" || /json|plain|xml$/i.test(headerOf(route, "content-type") ?? "");
  if (allowed.length === 0 || !isApi) return [];
  const headers: Header[] = [
    ...allowed,
    ["access-control-allow-methods", "GET, POST, PUT, PATCH, DELETE"],
    // With credentials, the star is no wildcard.
    ["access-control-allow-headers", "*, authorization, content-type, x-requested-with"],
  ];
  return [{ method: "OPTIONS", url: route.url, status: 204, headers }];
}

/**
 * Objects recorded over http:// are served over https://, and each document tells the browser to ask for them so.
 * Where both were recorded, one is nearly always a redirect to the other, and falls away.
 */
export function routesOf(objects: readonly (MirrorObject & Pick<Route, "path">)[]): Route[] {
  const isPlain = ({ url }: MirrorObject): boolean => url.startsWith("http:");
  const upgrades = objects.some(isPlain);
  const routes = new Map<string, Route>();
  for (const object of objects.toSorted((a, b) => Number(isPlain(a)) - Number(isPlain(b)))) {
    const { method, status, path } = object;
    const headers = object.headers.filter(([name]) => !DROPPED.has(name)).map(servedHeader);
    const isDocument = /html|svg/i.test(headerOf(object, "content-type") ?? "html");
    const route = {
      method,
      status,
      path,
      url: servedUrl(object.url),
      headers: upgrades && isDocument ? [...headers, UPGRADE] : headers,
    };
    const key = `${method} ${route.url}`;
    if (!routes.has(key) && !redirectsToItself(route)) routes.set(key, route);
  }
  const preflights = [...routes.values()]
    .flatMap(preflightOf)
    .filter(({ url }) => !routes.has(`OPTIONS ${url}`));
  return [...routes.values(), ...new Map(preflights.map((route) => [route.url, route])).values()];
}

/** A response that expired an hour after it was recorded expires an hour after it is replayed. */
export function datedAt(route: Route, recordedAtMs: number, nowMs: number): Route {
  const shiftMs = nowMs - (Date.parse(headerOf(route, "date") ?? "") || recordedAtMs);
  const headers = route.headers.flatMap(([name, value]): Header[] => {
    if (name === "date") return [];
    const expiresMs = name === "expires" && /GMT|UTC/.test(value) ? Date.parse(value) : Number.NaN;
    return [[name, Number.isNaN(expiresMs) ? value : new Date(expiresMs + shiftMs).toUTCString()]];
  });
  return { ...route, headers };
}
