import type { Page } from "puppeteer-core";
import { protocolName } from "../../harness/lab/protocol.js";
import type { Flow, StartSaving } from "../../harness/trial/client.js";
import { prepareFrames } from "../browser/frames.js";
import type { BidiSession } from "./bidi.js";
import { privileged } from "./privileged.js";

/** What a channel says of itself when it stops. Times are microseconds since 1970, or 0 for a step not taken. */
export interface Channel {
  readonly url: string;
  readonly error?: string;
  readonly protocolVersion: string;
  readonly responseStatus: number;
  readonly encodedBodySize: number;
  readonly asyncOpenTime: number;
  readonly connectStartTime: number;
  readonly connectEndTime: number;
  readonly requestStartTime: number;
  readonly responseStartTime: number;
}

// Runs with the browser's own rights. BiDi's network events would pass every body through a script.
const OBSERVE = `(urls) => {
  const fields = ["protocolVersion", "responseStatus", "encodedBodySize", "asyncOpenTime",
    "connectStartTime", "connectEndTime", "requestStartTime", "responseStartTime"];
  const stopped = (url) => new Promise((resolve) => Services.obs.addObserver((subject) => {
    const channel = subject.QueryInterface(Ci.nsIHttpChannel).QueryInterface(Ci.nsITimedChannel);
    if (channel.URI.spec !== url) return;
    if (channel.status !== Cr.NS_OK) return resolve({ url, error: ChromeUtils.getXPCOMErrorName(channel.status) });
    resolve({ url, ...Object.fromEntries(fields.map((name) => [name, channel[name]])) });
  }, "http-on-stop-request"));
  window.quicgapChannels = Promise.all(JSON.parse(urls).map(stopped)).then(JSON.stringify);
}`;

export function flowOf(channel: Channel): Flow {
  if (channel.error !== undefined) throw new Error(`firefox could not fetch the file: ${channel.error}`);
  const at = (microseconds: number): number | undefined =>
    microseconds > 0 ? microseconds / 1000 : undefined;
  return {
    url: channel.url,
    protocol: protocolName(channel.protocolVersion),
    status: channel.responseStatus,
    bodyBytes: channel.encodedBodySize,
    connectStartMs: at(channel.connectStartTime) ?? channel.asyncOpenTime / 1000,
    connectEndMs: at(channel.connectEndTime),
    requestMs: at(channel.requestStartTime),
    firstByteMs: at(channel.responseStartTime),
  };
}

/** Firefox loads its download manager on first use. An empty file gets that done before the clock starts. */
async function loadDownloadManager(page: Page): Promise<void> {
  await page.evaluate(() => {
    const href = URL.createObjectURL(new Blob([], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: "empty.bin" }).click();
  });
}

export async function prepareDownloads(
  { page, bidi }: { page: Page; bidi: BidiSession },
  urls: readonly string[],
): Promise<StartSaving> {
  const call = await privileged(bidi, "watch its downloads");
  await loadDownloadManager(page);
  await call(OBSERVE, JSON.stringify(urls));
  const stopped = call("() => window.quicgapChannels");
  stopped.catch(() => {});
  const start = await prepareFrames(page, urls);
  return async () => {
    await start();
    return (JSON.parse(await stopped) as Channel[]).map(flowOf);
  };
}
