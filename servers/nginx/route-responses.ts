import { posix } from "node:path";
import type { Route } from "../../harness/trial/server.js";
import { assignment, block, fitsOneWord, literal, unexpanded } from "./quoting.js";
import { carriedHeaders } from "./route-headers.js";
import type { Target } from "./route-target.js";

/** Those of every response. A location with any `add_header` inherits none. */
export function standingHeaders(advertisesHttp3: boolean): string[] {
  const altSvc = `add_header Alt-Svc 'h3=":$server_port"; ma=86400' always;`;
  return ["add_header Timing-Allow-Origin * always;", ...(advertisesHttp3 ? [altSvc] : [])];
}

function headerLines(route: Route): string[] {
  let longCount = 0;
  return carriedHeaders(route).flatMap(([name, value]) => {
    if (fitsOneWord(value)) return [`add_header ${literal(name)} ${unexpanded(value)} always;`];
    const variable = `long_header_${longCount++}`;
    return [...assignment(variable, value), `add_header ${literal(name)} $${variable} always;`];
  });
}

function bodyLine({ path }: Route): string {
  if (path === undefined) return "return 200;";
  const file = posix.join("/content", path);
  if (!file.startsWith("/content/") || file.includes("\0") || !fitsOneWord(file))
    throw new Error(`a route's body is no file below the content folder: ${JSON.stringify(path)}`);
  return `alias ${unexpanded(file)};`;
}

/** The static module gives only 200, and only to GET and HEAD. As an error page it gives any status to any method. */
function needsErrorPage({ method, status }: Route): boolean {
  return status !== 200 || (method !== "GET" && method !== "HEAD");
}

/** The locations that send the routes of one server. */
export function responseLocations(targets: readonly Target[], advertisesHttp3: boolean): string {
  const standing = standingHeaders(advertisesHttp3);
  const statuses = new Set([
    304,
    ...targets.filter(({ route }) => needsErrorPage(route)).map(({ route }) => route.status),
  ]);
  return [
    ...[...statuses].map((status) =>
      block(`location = //status/${status}`, [`error_page 418 =${status} //route/$route;`, "return 418;"]),
    ),
    ...targets.map(({ id, route }) =>
      block(`location = //route/${id}`, [
        // An empty value takes away the file's own.
        'add_header Last-Modified "" always;',
        ...headerLines(route),
        ...standing,
        bodyLine(route),
      ]),
    ),
  ].join("");
}

function validator(route: Route, wanted: string): string | undefined {
  if (route.status >= 300 || (route.method !== "GET" && route.method !== "HEAD")) return undefined;
  const value = carriedHeaders(route).findLast(([name]) => name === wanted)?.[1];
  return value !== undefined && fitsOneWord(value) ? unexpanded(value) : undefined;
}

/** What replay.conf has to know of a route before it goes to its location. */
export function routeMaps(targets: readonly Target[]): string {
  const map = (variable: string, of: (route: Route) => string | undefined): string =>
    block(
      `map $route $${variable}`,
      targets.flatMap(({ id, route }) => {
        const value = of(route);
        return value === undefined ? [] : [`${id} ${value};`];
      }),
    );
  return [
    map("route_status", (route) => (needsErrorPage(route) ? String(route.status) : undefined)),
    map("route_etag", (route) => validator(route, "etag")),
    map("route_modified", (route) => validator(route, "last-modified")),
  ].join("");
}
