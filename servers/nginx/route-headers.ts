import type { Route } from "../../harness/trial/server.js";

export type Header = Route["headers"][number];

/** Chromium refuses a response with more, in all its headers together. */
const LONGEST_VALUE_BYTES = 256 * 1024;
const NAME = /^[!#$%&'*+.^_`|~0-9a-z-]{1,1000}$/;
const VALUE = /^[\t -~\u0080-\uffff]+$/;

const OF_ONE_CONNECTION = [
  "connection",
  "keep-alive",
  "proxy-connection",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
];
const OF_THE_SERVER = ["alt-svc", "content-length", "date", "server", "timing-allow-origin"];
const DROPPED = new Set([...OF_ONE_CONNECTION, ...OF_THE_SERVER]);

/** Those of a route's headers that HTTP/2 and HTTP/3 can carry, and that nginx does not write itself. */
export function carriedHeaders({ headers, status, path }: Route): Header[] {
  const servesRanges = status === 200 && path !== undefined;
  return headers
    .map(([name, value]): Header => [name.toLowerCase(), value.trim()])
    .filter(([name]) => NAME.test(name) && !DROPPED.has(name))
    .filter(([name]) => !(servesRanges && (name === "accept-ranges" || name === "content-range")))
    .filter(([, value]) => VALUE.test(value) && Buffer.byteLength(value) <= LONGEST_VALUE_BYTES);
}
