import { isIP } from "node:net";

const LONGEST_LABEL = 63;

/** No resolver is asked about these, or no certificate can name them, so they cannot keep their names. */
export function needsAlias({ hostname }: URL): boolean {
  const isName = /^[a-z\d_]([a-z\d_.-]{0,251}[a-z\d_])?$/.test(hostname) && isIP(hostname) === 0;
  return !isName || /(^|\.)localhost$/.test(hostname);
}

/** Where a recorded URL is served: over TLS, which HTTP/2 and HTTP/3 need, and else as it was. */
export function servedUrl(recorded: string): string {
  const url = new URL(recorded);
  if (needsAlias(url)) {
    const label = url.host
      .replace(/[^a-z\d]+/g, "-")
      .slice(-LONGEST_LABEL)
      .replace(/^-|-$/g, "");
    [url.hostname, url.port] = [`${label || "host"}.recorded.test`, ""];
  }
  url.protocol = "https:";
  return url.href;
}

/** Gives a function that points a text's links to such hosts at their aliases, also as JSON spells them. */
export function aliasWriter(urls: readonly string[]): ((text: string) => string) | undefined {
  const aliases = new Map(
    urls
      .map((url) => new URL(url))
      .flatMap((url) => (needsAlias(url) ? [[url.host, new URL(servedUrl(url.href)).host] as const] : [])),
  );
  if (aliases.size === 0) return undefined;
  const hosts = [...aliases.keys()].map((host) => host.replace(/[^\w]/g, "\\$&")).join("|");
  const link = new RegExp(String.raw`(https?:)?(//|\\/\\/)(${hosts})(?![\w:-]|\.\w)`, "g");
  return (text) =>
    text.replace(
      link,
      (_, scheme: string | undefined, slashes: string, host: string) =>
        `${scheme ? "https:" : ""}${slashes}${aliases.get(host)}`,
    );
}
