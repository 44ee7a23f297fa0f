import { unescape as unescapeUrl } from "node:querystring";
import type { CDPSession, Protocol } from "puppeteer-core";
import type { Header } from "../mirror/mirror.js";
import { bareUrl, isWebUrl, requestKey } from "./traffic.js";

/** A body comes as one base64 string, and the page waits for all of it. */
const MOST_BODY_BYTES = 100e6;
const ENDLESS_TYPES = /^(text\/event-stream|multipart\/x-mixed-replace)/i;

export interface Exchange {
  readonly method: string;
  readonly url: string;
  readonly status: number;
  readonly headers: readonly Header[];
  /** Decompressed, but in its own charset. Absent until it is whole, which a stream never is. */
  body?: Buffer;
}

export function headerOf({ headers }: Pick<Exchange, "headers">, wanted: string): string | undefined {
  return headers.find(([name]) => name === wanted)?.[1];
}

export function isRedirect(exchange: Exchange): boolean {
  return [301, 302, 303, 307, 308].includes(exchange.status) && headerOf(exchange, "location") !== undefined;
}

function exchangeOf(event: Protocol.Fetch.RequestPausedEvent, status: number): Exchange {
  const headers = (event.responseHeaders ?? []).map(({ name, value }): Header => [name.toLowerCase(), value]);
  const exchange = { method: event.request.method, url: bareUrl(event.request.url), status, headers };
  // A player asks for a range even when it wants the whole file.
  const [, last, total] = /^bytes 0-(\d+)\/(\d+)$/.exec(headerOf(exchange, "content-range") ?? "") ?? [];
  return status === 206 && Number(last) + 1 === Number(total)
    ? { ...exchange, status: 200, headers: headers.filter(([name]) => name !== "content-range") }
    : exchange;
}

function isWorthHolding(exchange: Exchange, resourceType: string): boolean {
  const length = headerOf(exchange, "content-length");
  if (exchange.status === 206 || Number(length) > MOST_BODY_BYTES) return false;
  if (resourceType === "Media" && length === undefined) return false;
  if (resourceType === "Document" && /^attachment/i.test(headerOf(exchange, "content-disposition") ?? ""))
    return false;
  return !ENDLESS_TYPES.test(headerOf(exchange, "content-type") ?? "");
}

/** Copies every response of a browser, workers' too, before the page gets it. */
export class Capture {
  /** For each `requestKey`, the first whole response, or a later one in place of a redirect. */
  readonly exchanges = new Map<string, Exchange>();
  isCopying = true;
  readonly #session: CDPSession;
  readonly #site: URL;
  readonly #challenged = new Set<string>();

  /** `site` may hold credentials, which its own origin gets when it asks. */
  constructor(browserSession: CDPSession, site: URL) {
    this.#session = browserSession;
    this.#site = site;
  }

  async start(): Promise<void> {
    // A command fails when the page has given its request up, and then nothing is left to do.
    this.#session.on("Fetch.requestPaused", (event) => void this.#copy(event).catch(() => {}));
    this.#session.on("Fetch.authRequired", (event) => void this.#authenticate(event).catch(() => {}));
    await this.#session.send("Fetch.enable", {
      handleAuthRequests: true,
      patterns: [{ requestStage: "Request" }, { requestStage: "Response" }],
    });
  }

  async #copy(event: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    const { requestId, request, responseStatusCode: status, resourceType } = event;
    const isNew = (): boolean => {
      const known = this.exchanges.get(requestKey(request));
      // A site may send a visitor away to get a cookie, and back. Without cookies that would be a loop.
      return known?.body === undefined || isRedirect(known);
    };
    if (this.isCopying && status !== undefined && status !== 304 && isWebUrl(request.url) && isNew()) {
      const exchange = exchangeOf(event, status);
      this.exchanges.set(requestKey(request), exchange);
      const isPreflight = Object.keys(request.headers).some((name) =>
        /^access-control-request-method$/i.test(name),
      );
      if (isRedirect(exchange) || isPreflight || status === 204 || request.method === "HEAD") {
        exchange.body = Buffer.alloc(0);
      } else if (isWorthHolding(exchange, resourceType)) {
        const reply = await this.#session.send("Fetch.getResponseBody", { requestId }).catch(() => undefined);
        if (this.isCopying)
          exchange.body = reply && Buffer.from(reply.body, reply.base64Encoded ? "base64" : "utf8");
      }
    }
    await this.#session.send("Fetch.continueRequest", { requestId });
  }

  async #authenticate({ requestId, authChallenge }: Protocol.Fetch.AuthRequiredEvent): Promise<void> {
    const { origin, username, password } = this.#site;
    const isOurs =
      authChallenge.source !== "Proxy" && authChallenge.origin === origin && username + password !== "";
    const mayAnswer = isOurs && !this.#challenged.has(requestId);
    this.#challenged.add(requestId);
    await this.#session.send("Fetch.continueWithAuth", {
      requestId,
      authChallengeResponse: mayAnswer
        ? { response: "ProvideCredentials", username: unescapeUrl(username), password: unescapeUrl(password) }
        : { response: "CancelAuth" },
    });
  }
}
