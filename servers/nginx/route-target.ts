import type { Route } from "../../harness/trial/server.js";

/** A route with its URL in the parts that nginx sees. */
export interface Target {
  readonly id: number;
  readonly route: Route;
  /** "example.com:443". */
  readonly authority: string;
  readonly path: string;
  /** Empty, or with its question mark. */
  readonly query: string;
}

/** As nginx's `$host` and `$server_port` have it. */
export function authorityOf(hostname: string, port = 443): string {
  return `${hostname.toLowerCase().replace(/\.$/, "")}:${port}`;
}

function percentEncoded(text: string): string {
  return Buffer.from(text).toString("hex").toUpperCase().replace(/../g, "%$&");
}

/** Undefined if no request could ask for it. `URL` is not used, as it spells some paths unlike a browser. */
export function targetOf(route: Route, id: number): Target | undefined {
  const url = route.url.replace(/[^!-~]+/g, percentEncoded);
  const [, hostname, port, path, query = ""] =
    /^https:\/\/([^/?#:]+)(?::(\d+))?(\/[^?#]*)?(\?[^#]*)?(?:#|$)/.exec(url) ?? [];
  if (hostname === undefined || !/^[A-Z_-]{1,64}$/.test(route.method)) return undefined;
  return { id, route, authority: authorityOf(hostname, Number(port ?? 443)), path: path ?? "/", query };
}
