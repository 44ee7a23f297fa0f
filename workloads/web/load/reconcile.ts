import { groupBy } from "../../../harness/report/selection.js";
import type { Served } from "../../../harness/trial/server.js";
import type { WaterfallRow } from "../../../harness/trial/waterfall.js";
import type { Account } from "../../../harness/trial/workload.js";
import type { LoadedObject } from "../record.js";
import type { Sight } from "./observer.js";

/** Chromium's names for a failure of the connection, as opposed to the page's own doing or its policies. */
const BROKEN = /ERR_(QUIC|HTTP2|CONNECTION|SSL|CERT|TIMED_OUT|EMPTY|CONTENT_LENGTH|NETWORK|SOCKET|ADDRESS)/;
/** The page, DevTools and the server each round their times. */
const CLOCK_STEP_MS = 1;

export interface Witnessed {
  readonly sights: readonly Sight[];
  readonly served: readonly Served[];
  /** The browser keeps some requests from its observer. */
  readonly isPartial: boolean;
  /** As `URL` spells them. */
  readonly origins: ReadonlySet<string>;
  readonly startMs: number;
  readonly loadMs: number;
}

interface Match {
  readonly sight: Sight;
  readonly entry: Served | undefined;
}

/** Each of the server's entries goes to one request, and first to those that are known to have been answered. */
function matched({ sights, served }: Witnessed): { matches: Match[]; unseen: Served[] } {
  const left = groupBy(served, ({ url }) => url);
  const take = ({ url, protocol, bodyBytes }: Sight): Served | undefined => {
    const alike: Served[] = left.get(url) ?? [];
    const exact = alike.findIndex((entry) => entry.protocol === protocol && entry.bodyBytes === bodyBytes);
    return alike.splice(Math.max(0, exact), 1)[0];
  };
  const matches = sights
    .filter(({ url }) => /^https?:/.test(url))
    .toSorted((a, b) => Number(b.outcome === "answered") - Number(a.outcome === "answered"))
    .map((sight) => ({ sight, entry: sight.outcome === "cached" ? undefined : take(sight) }));
  return { matches, unseen: [...left.values()].flat() };
}

/** A request for a URL that is already on its way shares that response, and Chromium reports both as answered. */
function isShared({ sight, entry }: Match, matches: readonly Match[]): boolean {
  if (entry !== undefined || sight.outcome !== "answered") return false;
  return matches.some(
    ({ sight: other, entry: sent }) =>
      sent !== undefined &&
      other.url === sight.url &&
      other.startMs <= (sight.endMs ?? Infinity) &&
      sight.startMs <= (other.endMs ?? Infinity),
  );
}

/** Undefined for a request that the page cancelled or the browser blocked. */
function stateOf({ sight, entry }: Match, origins: ReadonlySet<string>): WaterfallRow["state"] | undefined {
  if (entry?.isMissing) return "missing";
  if (!origins.has(new URL(sight.url).origin)) {
    const wasSent =
      sight.outcome === "failed" ? sight.error?.startsWith("net::") : sight.outcome !== "cached";
    return wasSent ? "missing" : undefined;
  }
  if (sight.outcome === "failed") {
    if (BROKEN.test(sight.error ?? ""))
      throw new Error(`the browser could not fetch ${sight.url}: ${sight.error}`);
    return undefined;
  }
  if (entry !== undefined || sight.outcome === "answered") return "fetched";
  return sight.outcome === "cached" || sight.protocol !== undefined || sight.bodyBytes !== undefined
    ? "cached"
    : undefined;
}

/** Whether the browser speaks of another response: its cached copy after a 304, or a redirect's last hop. */
function isSecondHand({ sight, entry }: Match): boolean {
  return (
    entry?.status === 304 || (sight.outcome === "unknown" && Math.floor((entry?.status ?? 0) / 100) === 3)
  );
}

/** A browser may stop reading, as when an image turns out to be an error page. It cannot get more than was sent. */
function confirmedBytes(match: Match): number {
  return Math.max(isSecondHand(match) ? 0 : (match.sight.bodyBytes ?? 0), match.entry?.bodyBytes ?? 0);
}

/** Those that were asked for before the load event. A request that both saw sets the two clocks side by side. */
function beforeLoad(unseen: readonly Served[], matches: readonly Match[], loadMs: number): Served[] {
  const [leadMs = Infinity] = matches
    .flatMap((match) =>
      match.entry?.startMs && match.sight.requestMs && !isSecondHand(match)
        ? [match.entry.startMs - match.sight.requestMs]
        : [],
    )
    .sort((a, b) => a - b);
  return unseen.filter(({ startMs = 0 }) => startMs - leadMs < loadMs - CLOCK_STEP_MS);
}

function objectOf(match: Match, state: WaterfallRow["state"], zeroMs: number): LoadedObject {
  const { url, startMs, requestMs, firstByteMs, endMs = startMs, protocol } = match.sight;
  const since = (ms: number): number => Math.round((ms - zeroMs) * 100) / 100;
  const times = {
    startMs: since(startMs),
    requestMs: requestMs && since(requestMs),
    firstByteMs: firstByteMs && since(firstByteMs),
    endMs: since(endMs),
  };
  if (state !== "fetched") return { url, state, bodyBytes: 0, times };
  const { entry } = match;
  return {
    url,
    state,
    bodyBytes: confirmedBytes(match),
    protocol: (isSecondHand(match) ? undefined : protocol) ?? entry?.protocol,
    status: entry?.status,
    connection: entry?.connection,
    times,
  };
}

/** The objects that had ended by the load event, from both witnesses, and what those have to agree on. */
export function reconcile(witnessed: Witnessed): { objects: LoadedObject[]; account: Account } {
  const { matches, unseen } = matched(witnessed);
  const ofLoad = matches
    .filter(({ sight }) => sight.endMs !== undefined && sight.endMs <= witnessed.loadMs + CLOCK_STEP_MS)
    .sort((a, b) => a.sight.startMs - b.sight.startMs)
    .flatMap((match) => {
      const state = isShared(match, matches) ? "cached" : stateOf(match, witnessed.origins);
      return state === undefined ? [] : [{ ...match, object: objectOf(match, state, witnessed.startMs) }];
    });
  const hidden = witnessed.isPartial ? beforeLoad(unseen, matches, witnessed.loadMs) : [];
  const all = [
    ...ofLoad.map(({ object }) => object),
    ...hidden.map(
      ({ url, isMissing, bodyBytes, protocol, status, connection }): LoadedObject =>
        isMissing
          ? { url, state: "missing", bodyBytes: 0 }
          : { url, state: "fetched", bodyBytes, protocol, status, connection },
    ),
  ];
  // A second use of an object is no second object, and a browser asks again for what its preloader did not get.
  const counted = new Set(all.flatMap(({ url, state }) => (state === "fetched" ? [url] : [])));
  const objects = all.filter(
    ({ url, state }) => state === "fetched" || (!counted.has(url) && counted.add(url)),
  );

  const fetched = ofLoad.filter(({ object }) => object.state === "fetched");
  const exchanges = fetched.map(({ object: { url, protocol = "", status = 200, bodyBytes } }) => ({
    url,
    protocol,
    status,
    bodyBytes,
  }));
  const served = [
    ...fetched.flatMap(({ entry }) => entry ?? []),
    ...hidden.filter(({ isMissing }) => !isMissing),
  ];
  return { objects, account: { wanted: exchanges, exchanges, served } };
}
