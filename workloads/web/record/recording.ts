import type { Browser } from "puppeteer-core";
import { quoted } from "../../../harness/study/quoted.js";
import type { Mirror } from "../mirror/mirror.js";
import { MirrorBuilder } from "../mirror/store.js";
import { Capture, type Exchange, headerOf } from "./capture.js";
import { checkLoaded } from "./load-failure.js";
import { hasUnusedHttp3, sightingsOf } from "./sightings.js";
import { bareUrl, type Traffic } from "./traffic.js";
import { type Visit, visit } from "./visit.js";

/** Two visits to a live site, held in memory. */
export interface Recording {
  readonly url: string;
  readonly recordedAt: string;
  readonly exchanges: ReadonlyMap<string, Exchange>;
  readonly first: Visit;
  readonly second: Visit;
}

/** `browser` has a fresh profile. Throws a `LoadFailure` for a page that does not load. */
export async function record(browser: Browser, site: URL, timeoutMs: number): Promise<Recording> {
  const [url, recordedAt] = [bareUrl(site.href), new Date().toISOString()];
  const session = await browser.target().createCDPSession();
  await session.send("Browser.setDownloadBehavior", { behavior: "deny" });
  const capture = new Capture(session, site);
  await capture.start();
  const load = async (): Promise<Visit> => {
    const done = await visit(browser, url, Date.parse(recordedAt), timeoutMs);
    capture.isCopying = false;
    await done.close();
    return done;
  };
  const first = await load();
  checkLoaded(url, capture.exchanges, first.failure);
  // The shell cannot be told to close its TCP connections, and prefers them until a QUIC one is open too.
  if (hasUnusedHttp3(first.traffic)) await load();
  return { url, recordedAt, exchanges: capture.exchanges, first, second: await load() };
}

function failedNotes({ failures, transfers }: Traffic): string[] {
  const answered = new Set([...transfers.values()].map(({ url }) => url));
  const failed = [...failures].filter(([url]) => !answered.has(url));
  const [url, error] = failed[0] ?? [];
  if (url === undefined) return [];
  const count = failed.length === 1 ? "1 request" : `${failed.length} requests`;
  return [`${count} failed on the live site, such as ${quoted(url)} (${error}).`];
}

function notesOf({ first, second }: Recording): string[] {
  return [
    ...(first.failure
      ? ["The load event did not come within --timeout; the mirror has what had arrived."]
      : []),
    ...(second.failure ? [`The second visit did not finish (${second.failure}).`] : []),
    ...failedNotes(first.traffic),
    ...(first.traffic.webSocketCount > 0 ? ["The page's WebSockets are not recorded."] : []),
  ];
}

/** The Fetch domain hands over the start of a body whose connection broke as if that were all. */
function isCutShort(exchange: Exchange, body: Buffer, { failures }: Traffic): boolean {
  const isPlain = body.length > 0 && headerOf(exchange, "content-encoding") === undefined;
  if (isPlain && body.length < Number(headerOf(exchange, "content-length"))) return true;
  return /MISMATCH|INCOMPLETE|CONNECTION|PROTOCOL_ERROR|DECODING/.test(failures.get(exchange.url) ?? "");
}

export function writeRecording(recording: Recording, into: string): Mirror {
  const { url, recordedAt, exchanges, first, second } = recording;
  const builder = new MirrorBuilder(into);
  const missingBodies = new Set<string>();
  for (const [key, { body, ...exchange }] of exchanges) {
    const wireBytes =
      Number(headerOf(exchange, "content-length")) || first.traffic.transfers.get(key)?.wireBytes;
    if (body === undefined || isCutShort(exchange, body, first.traffic)) missingBodies.add(exchange.url);
    else builder.add({ ...exchange, body, wireBytes });
  }
  return builder.finish({
    source: "recording",
    recordedAt,
    pages: [url],
    missingBodies: [...missingBodies],
    notes: notesOf(recording),
    sightings: sightingsOf(first.traffic, second.traffic),
  });
}
