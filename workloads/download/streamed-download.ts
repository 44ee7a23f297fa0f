import type { Page } from "puppeteer-core";
import { messageOf } from "../../harness/errors.js";
import { protocolName } from "../../harness/lab/protocol.js";
import type { Flow } from "../../harness/trial/client.js";
import { sum } from "../../harness/trial/reading.js";
import type { Wanted } from "../../harness/trial/workload.js";
import type { Arrival, Download, DownloadRecord } from "./record.js";

interface Reader {
  bytes: number;
  run(): Promise<void>;
  record(): Promise<DownloadRecord>;
}

/** Runs in the page, so it may use nothing of this file. */
function createReader(urls: readonly string[], totalBytes: number, intervalMs: number): Reader {
  const arrivals: Arrival[] = [];
  const at = (ms: number): number => performance.timeOrigin + ms;
  const entries = new Map<string, (entry: PerformanceResourceTiming) => void>();
  const timings = urls.map(
    (url) => new Promise<PerformanceResourceTiming>((resolve) => entries.set(url, resolve)),
  );
  new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) entries.get(entry.name)?.(entry as PerformanceResourceTiming);
  }).observe({ type: "resource" });

  const read = async (url: string, index: number): Promise<() => Promise<Flow>> => {
    // Or the browser would also write the body to its cache.
    const response = await fetch(url, { cache: "no-store" });
    const stream = response.body?.getReader();
    let bodyBytes = 0;
    for (let chunk = await stream?.read(); chunk?.value; chunk = await stream?.read()) {
      bodyBytes += chunk.value.length;
      reader.bytes += chunk.value.length;
      const nowMs = at(performance.now());
      if (reader.bytes >= totalBytes || nowMs - (arrivals.at(-1)?.[0] ?? 0) >= intervalMs)
        arrivals.push([nowMs, reader.bytes]);
    }
    return async () => {
      const timing = (await timings[index]) as PerformanceResourceTiming;
      return {
        url,
        protocol: timing.nextHopProtocol,
        status: response.status,
        bodyBytes,
        connectStartMs: at(timing.connectStart),
        connectEndMs: timing.connectEnd > timing.connectStart ? at(timing.connectEnd) : undefined,
        requestMs: at(timing.requestStart),
        firstByteMs: at(timing.responseStart),
      };
    };
  };

  let flows: (() => Promise<Flow>)[] = [];
  const reader: Reader = {
    bytes: 0,
    async run() {
      flows = await Promise.all(urls.map(read));
    },
    record: async () => ({ flows: await Promise.all(flows.map((flow) => flow())), arrivals }),
  };
  return reader;
}

/** A page reads each body as a stream and throws it away. */
export async function streamedDownload(
  page: Page,
  wanted: readonly Wanted[],
  intervalMs: number,
): Promise<Download> {
  const urls = wanted.map(({ url }) => url);
  const reader = await page.evaluateHandle(
    createReader,
    urls,
    sum(wanted.map(({ bodyBytes }) => bodyBytes)),
    intervalMs,
  );
  return {
    run: () =>
      reader
        .evaluate((inPage) => inPage.run())
        .catch((error) => {
          // Puppeteer adds the page's stack.
          throw new Error(`the page could not read the file: ${messageOf(error).split("\n")[0]}`);
        }),
    arrivedBytes: () => reader.evaluate((inPage) => inPage.bytes),
    async record() {
      const { flows, arrivals } = await reader.evaluate((inPage) => inPage.record());
      return { flows: flows.map((flow) => ({ ...flow, protocol: protocolName(flow.protocol) })), arrivals };
    },
  };
}
