import type { Header } from "./mirror.js";

/** HTTP's `token`: a method, or the name of a header. */
export const TOKEN = /^[!#$%&'*+.^_`|~0-9a-z-]+$/i;
export const CONTROL_CHARACTER = /[^\t\x20-\x7e\x80-\uffff]/;

const CREDENTIAL =
  /^(set-)?cookie2?$|(^|-)(authorization|authentication-info|api-?key|secret)$|(^|-)(auth|access|refresh|id|csrf|xsrf|security|session)-?token$|(^|-)session-?id$/;

const OF_ONE_CONNECTION: ReadonlySet<string> = new Set([
  "alt-svc",
  "alternate-protocol",
  "connection",
  "content-length",
  "http2-settings",
  "keep-alive",
  "proxy-authenticate",
  "proxy-connection",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
  // These two are a browser's own remarks on the connection, not the server's.
  "x-firefox-http3",
  "x-firefox-spdy",
]);

/** As a mirror spells it. Undefined for anything but an http or https URL. */
export function normalUrl(text: string, base?: string): string | undefined {
  if (!URL.canParse(text, base)) return undefined;
  const url = new URL(text, base);
  if (url.protocol !== "http:" && url.protocol !== "https:") return undefined;
  url.hash = "";
  url.username = "";
  url.password = "";
  return url.href;
}

export function headerValue(headers: readonly Header[], name: string): string | undefined {
  return headers.find(([other]) => other.toLowerCase() === name)?.[1];
}

/** Every `content-encoding` header, as one list. */
export function contentEncodingOf(headers: readonly Header[]): string {
  return headers
    .flatMap(([name, value]) => (name.toLowerCase() === "content-encoding" ? value.split("\n") : []))
    .join(", ");
}

/** Those that a mirror keeps. DevTools joins the values of a repeated header with newlines. */
export function normalHeaders(headers: readonly Header[]): Header[] {
  const all = headers.flatMap(([name, joined]) =>
    joined.split(/[\r\n]+/).map((value): Header => [name.trim().toLowerCase(), value.trim()]),
  );
  const namedByConnection = all
    .flatMap(([name, value]) => (name === "connection" ? value.split(",") : []))
    .map((name) => name.trim().toLowerCase());
  return all.filter(
    ([name, value]) =>
      TOKEN.test(name) &&
      !CONTROL_CHARACTER.test(value) &&
      !CREDENTIAL.test(name) &&
      !OF_ONE_CONNECTION.has(name) &&
      !namedByConnection.includes(name),
  );
}
