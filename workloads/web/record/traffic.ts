import type { CDPSession, Protocol } from "puppeteer-core";

/** What DevTools tells of one response on the wire. */
export interface Transfer {
  readonly url: string;
  readonly protocol?: string;
  readonly offersHttp3: boolean;
  /** Of the body, with its framing. */
  wireBytes?: number;
}

export function isWebUrl(url: string): boolean {
  return /^https?:/.test(url);
}

/** As a mirror spells it. */
export function bareUrl(text: string): string {
  return Object.assign(new URL(text), { hash: "", username: "", password: "" }).href;
}

export function requestKey({ method, url }: { method: string; url: string }): string {
  return `${method} ${bareUrl(url)}`;
}

/** The requests of one visit, as the Network domain reports them. */
export class Traffic {
  /** The first response for each `requestKey`. */
  readonly transfers = new Map<string, Transfer>();
  /** Chromium's error for each URL that got no whole answer. */
  readonly failures = new Map<string, string>();
  webSocketCount = 0;
  lastEventMs = performance.now();
  readonly #open = new Map<string, { method: string; url: string; finish?: (totalBytes: number) => void }>();

  get isIdle(): boolean {
    return this.#open.size === 0;
  }

  async watch(session: CDPSession): Promise<void> {
    session.on("Network.requestWillBeSent", ({ requestId, request, redirectResponse }) => {
      if (redirectResponse) this.#answered(requestId, redirectResponse);
      this.#close(requestId);
      if (isWebUrl(request.url)) this.#open.set(requestId, { method: request.method, url: request.url });
    });
    session.on("Network.responseReceived", ({ requestId, response, type }) => {
      this.#answered(requestId, response);
      if (type === "EventSource") this.#close(requestId);
    });
    session.on("Network.loadingFinished", ({ requestId, encodedDataLength }) => {
      this.#open.get(requestId)?.finish?.(encodedDataLength);
      this.#close(requestId);
    });
    session.on("Network.loadingFailed", ({ requestId, errorText, canceled }) => {
      const request = this.#open.get(requestId);
      if (request && !canceled) this.failures.set(bareUrl(request.url), errorText);
      this.#close(requestId);
    });
    session.on("Network.webSocketCreated", () => this.webSocketCount++);
    // Bodies come from the Fetch domain, so this one need keep none.
    await session.send("Network.enable", { maxTotalBufferSize: 1, maxResourceBufferSize: 1 });
  }

  #close(requestId: string): void {
    this.#open.delete(requestId);
    this.lastEventMs = performance.now();
  }

  #answered(requestId: string, response: Protocol.Network.Response): void {
    const request = this.#open.get(requestId);
    if (request === undefined || this.transfers.has(requestKey(request))) return;
    const transfer: Transfer = {
      url: bareUrl(request.url),
      // A redirect that Chromium makes up, as for HSTS, has crossed no network.
      protocol: response.remoteIPAddress ? response.protocol : undefined,
      offersHttp3: Object.entries(response.headers).some(
        ([name, value]) => name.toLowerCase() === "alt-svc" && /\bh3=/.test(value),
      ),
    };
    this.transfers.set(requestKey(request), transfer);
    request.finish = (totalBytes) => {
      if (totalBytes > response.encodedDataLength)
        transfer.wireBytes = totalBytes - response.encodedDataLength;
    };
  }
}
