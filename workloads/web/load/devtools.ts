import { createRequire } from "node:module";
import type { Page, Protocol } from "puppeteer-core";
import { protocolName } from "../../../harness/lab/protocol.js";
import type { Observer, Sight } from "./observer.js";

export interface LoggedEvent {
  readonly method: string;
  readonly params: unknown;
}

const EVENTS = [
  ...["requestWillBeSent", "requestServedFromCache", "responseReceived", "dataReceived"].map(
    (name) => `Network.${name}`,
  ),
  ...["resourceChangedPriority", "loadingFinished", "loadingFailed"].map((name) => `Network.${name}`),
  ...["Page.domContentEventFired", "Page.loadEventFired"],
];

type Params = Partial<
  Protocol.Network.RequestWillBeSentEvent &
    Protocol.Network.ResponseReceivedEvent &
    Protocol.Network.LoadingFinishedEvent &
    Protocol.Network.LoadingFailedEvent
>;

type Draft = { -readonly [Key in keyof Sight]: Sight[Key] } & { statedBytes?: number; method?: string };

function answer(
  draft: Draft,
  response: Protocol.Network.Response,
  epochMs: (seconds: number) => number,
): void {
  const { timing, headers, protocol = "" } = response;
  // A redirect that the browser makes by itself, as for HSTS, has no HTTP version of ours.
  const isLocal =
    response.fromDiskCache ||
    response.fromPrefetchCache ||
    response.fromServiceWorker ||
    !response.remotePort;
  if (draft.outcome === "cached" || isLocal || timing === undefined) {
    draft.outcome = "cached";
    return;
  }
  const at = (offsetMs: number): number | undefined =>
    offsetMs < 0 ? undefined : epochMs(timing.requestTime) + offsetMs;
  Object.assign(draft, {
    outcome: "answered",
    protocol: protocolName(protocol),
    requestMs: at(timing.sendStart),
    firstByteMs: at(timing.receiveHeadersStart),
    statedBytes: draft.method === "HEAD" ? undefined : Number(headers["content-length"] ?? Number.NaN),
  });
}

/** Each hop of a redirect is a request of its own. */
export function sightsIn(log: readonly LoggedEvent[]): Sight[] {
  const drafts: Draft[] = [];
  const open = new Map<string | undefined, Draft>();
  let offsetS: number | undefined;
  const epochMs = (seconds: number): number => (seconds + (offsetS ?? 0)) * 1000;
  for (const { method, params } of log) {
    const {
      requestId,
      request,
      response,
      redirectResponse,
      timestamp = 0,
      wallTime = 0,
      ...more
    } = params as Params;
    const draft = open.get(requestId);
    if (method === "Network.requestWillBeSent" && request) {
      offsetS ??= wallTime - timestamp;
      if (draft && redirectResponse) {
        answer(draft, redirectResponse, epochMs);
        draft.endMs = draft.firstByteMs ?? epochMs(timestamp);
      }
      const next: Draft = {
        url: request.url,
        method: request.method,
        outcome: "unknown",
        startMs: epochMs(timestamp),
      };
      open.set(requestId, next);
      drafts.push(next);
    }
    if (draft === undefined) continue;
    if (method === "Network.requestServedFromCache") draft.outcome = "cached";
    if (method === "Network.responseReceived" && response) answer(draft, response, epochMs);
    if (method === "Network.loadingFinished") {
      draft.endMs = epochMs(timestamp);
      // What arrived is counted with its headers. Less than the stated length is a body that it stopped reading.
      if ((more.encodedDataLength ?? 0) >= (draft.statedBytes ?? Number.NaN))
        draft.bodyBytes = draft.statedBytes;
    }
    if (method === "Network.loadingFailed")
      Object.assign(draft, { outcome: "failed", error: more.errorText, endMs: epochMs(timestamp) });
  }
  return drafts.map(({ statedBytes: _bytes, method: _method, ...sight }) => sight);
}

export async function observeWithDevTools(page: Page): Promise<Observer> {
  const session = await page.createCDPSession();
  const log: LoggedEvent[] = [];
  for (const method of EVENTS)
    session.on(method as "Page.loadEventFired", (params) => log.push({ method, params }));
  // With no room for bodies, the browser does not copy them on the core that is being measured.
  await session.send("Network.enable", {
    maxTotalBufferSize: 0,
    maxResourceBufferSize: 0,
    maxPostDataSize: 0,
  });
  await session.send("Network.setBypassServiceWorker", { bypass: true });
  await session.send("Page.enable");
  return {
    isPartial: false,
    reset: () => void log.splice(0),
    eventCount: () => log.length,
    sights: async () => sightsIn(log),
    har(url) {
      const capturer = createRequire(import.meta.url)("chrome-har-capturer") as {
        fromLog(url: string, log: readonly LoggedEvent[]): Promise<object>;
      };
      return capturer.fromLog(url, log);
    },
  };
}
