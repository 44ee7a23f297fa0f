import type { Browser, Page, Protocol } from "puppeteer-core";
import { deferred } from "../../harness/deferred.js";
import { protocolName } from "../../harness/lab/protocol.js";
import type { Flow, StartSaving } from "../../harness/trial/client.js";
import { prepareFrames } from "../browser/frames.js";

/** `epochOffsetS` turns the browser's monotonic clock into the time of day. A step not taken is at -1. */
export function flowOf(response: Protocol.Network.Response, bodyBytes: number, epochOffsetS: number): Flow {
  const { timing } = response;
  if (timing === undefined) throw new Error(`chromium gave no timings for ${response.url}`);
  const startMs = (timing.requestTime + epochOffsetS) * 1000;
  const at = (offsetMs: number): number | undefined => (offsetMs < 0 ? undefined : startMs + offsetMs);
  return {
    url: response.url,
    protocol: protocolName(response.protocol ?? ""),
    status: response.status,
    bodyBytes,
    connectStartMs: at(timing.connectStart) ?? startMs,
    connectEndMs: at(timing.connectEnd),
    requestMs: at(timing.sendStart),
    firstByteMs: at(timing.receiveHeadersStart),
  };
}

/** The download manager takes over each response after its headers, so DevTools never sees a body. */
export async function prepareDownloads(
  { browser, page }: { browser: Browser; page: Page },
  urls: readonly string[],
  folder: string,
): Promise<StartSaving> {
  const downloads = new Map(
    urls.map((url) => [url, { response: deferred<Protocol.Network.Response>(), bytes: deferred<number>() }]),
  );
  const urlById = new Map<string, string>();
  const byId = (id: string): ReturnType<typeof downloads.get> => downloads.get(urlById.get(id) ?? "");
  let epochOffsetS = 0;

  const network = await page.createCDPSession();
  network.on("Network.requestWillBeSent", ({ requestId, request, wallTime, timestamp }) => {
    urlById.set(requestId, request.url);
    epochOffsetS = wallTime - timestamp;
  });
  network.on("Network.responseReceived", ({ requestId, response }) => {
    byId(requestId)?.response.resolve(response);
    if (response.status !== 200) byId(requestId)?.bytes.resolve(0);
  });
  network.on("Network.loadingFailed", ({ requestId, errorText }) => {
    // A download also ends its navigation this way, but only after the response.
    byId(requestId)?.response.reject(new Error(`chromium could not fetch the file: ${errorText}`));
  });
  await network.send("Network.enable");

  const manager = await browser.target().createCDPSession();
  manager.on("Browser.downloadWillBegin", ({ guid, url }) => urlById.set(guid, url));
  manager.on("Browser.downloadProgress", ({ guid, state, receivedBytes }) => {
    if (state === "completed") byId(guid)?.bytes.resolve(receivedBytes);
    if (state === "canceled") byId(guid)?.bytes.reject(new Error("chromium gave up the download"));
  });
  await manager.send("Browser.setDownloadBehavior", {
    behavior: "allowAndName",
    downloadPath: folder,
    eventsEnabled: true,
  });

  const start = await prepareFrames(page, urls);
  return async () => {
    await start();
    return Promise.all(
      [...downloads.values()].map(async ({ response, bytes }) =>
        flowOf(await response.promise, await bytes.promise, epochOffsetS),
      ),
    );
  };
}
