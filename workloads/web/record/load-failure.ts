import { EXIT, ExplainedError } from "../../../harness/errors.js";
import { quoted } from "../../../harness/study/quoted.js";
import { type Exchange, headerOf, isRedirect } from "./capture.js";
import { requestKey } from "./traffic.js";

export class LoadFailure extends ExplainedError {
  readonly exitStatus: number = EXIT.badInput;

  constructor(url: string, cause: string, ...hints: string[]) {
    super(`${quoted(url)} did not load: ${cause}`, ...hints);
  }
}

const CAUSES: readonly (readonly [pattern: RegExp, cause: string, ...hints: string[]])[] = [
  [/^timeout$/, "the page did not arrive in time", "Allow more with --timeout."],
  [/ERR_NAME_/, "its host's name was not found", "Check the spelling, and this machine's DNS."],
  [/ERR_CONNECTION_REFUSED/, "the connection was refused", "Check the port, and that the server runs."],
  [
    /ERR_CERT_/,
    "its certificate is not trusted",
    "If the site has a certificate of its own, pass --insecure.",
  ],
  [/ERR_SSL_/, "the TLS handshake failed", "If the site has no TLS, begin its URL with http://."],
  [/ERR_(PROXY|TUNNEL)_/, "the proxy did not connect", "Check http_proxy, https_proxy and no_proxy."],
  [/ERR_INTERNET_DISCONNECTED/, "this machine has no network"],
  [/ERR_TOO_MANY_REDIRECTS/, "its redirects never end"],
  [/ERR_UNSAFE_PORT/, "Chromium refuses that port", "Serve it on another."],
  [/ERR_ABORTED/, "it is a download or an empty answer, not a page", "Give the URL of a page."],
];

/** The responses from `url` to the end of its redirects. */
export function chainOf(url: string, exchanges: ReadonlyMap<string, Exchange>): Exchange[] {
  const chain: Exchange[] = [];
  let next = exchanges.get(requestKey({ method: "GET", url }));
  while (next !== undefined && !chain.includes(next)) {
    chain.push(next);
    const location = headerOf(next, "location") ?? "";
    if (!isRedirect(next) || !URL.canParse(location, next.url)) break;
    next = exchanges.get(requestKey({ method: "GET", url: new URL(location, next.url).href }));
  }
  return chain;
}

/** Throws unless the page's own document came. A page that only never fired its load event is worth keeping. */
export function checkLoaded(url: string, exchanges: ReadonlyMap<string, Exchange>, failure?: string): void {
  const last = chainOf(url, exchanges).at(-1);
  if (last !== undefined && last.status >= 400) {
    const place = last.url === url ? "" : ` at ${quoted(last.url)}`;
    const hint = "If it opens in your own browser, save a HAR there and add that.";
    throw new LoadFailure(url, `the server answered with status ${last.status}${place}`, hint);
  }
  const hasDocument = last?.body !== undefined && !isRedirect(last);
  if (hasDocument && (failure === undefined || failure === "timeout")) return;
  if (failure === undefined) throw new LoadFailure(url, "its document did not arrive whole");
  const [, cause, ...hints] = CAUSES.find(([pattern]) => pattern.test(failure)) ?? [];
  const code = cause && failure !== "timeout" ? ` (${failure})` : "";
  throw new LoadFailure(url, `${cause ?? failure}${code}`, ...hints);
}
