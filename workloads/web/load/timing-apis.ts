import type { Page } from "puppeteer-core";
import { protocolName } from "../../../harness/lab/protocol.js";
import type { Observer, Sight } from "./observer.js";

/** Runs in each frame before its own scripts. */
function keepEveryTiming(): void {
  performance.setResourceTimingBufferSize(1e6);
  performance.setResourceTimingBufferSize = () => {};
  performance.clearResourceTimings = () => {};
}

/** Runs in each frame. A frame's own document is among its parent's resources. */
function sightsOfFrame(): Sight[] {
  const types = window === window.top ? ["navigation", "resource"] : ["resource"];
  const entries = types.flatMap((type) => performance.getEntriesByType(type)) as PerformanceResourceTiming[];
  const at = (ms: number): number | undefined => (ms > 0 ? performance.timeOrigin + ms : undefined);
  return entries.map((entry) => ({
    url: entry.name,
    outcome: "unknown",
    protocol: entry.nextHopProtocol || undefined,
    // It is 0 for a response of another origin that the page may not read.
    bodyBytes: entry.encodedBodySize || undefined,
    startMs: performance.timeOrigin + entry.startTime,
    requestMs: at(entry.requestStart),
    firstByteMs: at(entry.responseStart),
    endMs: performance.timeOrigin + entry.responseEnd,
  }));
}

/** Firefox names a request as it was before it was upgraded. */
function normalized(sight: Sight): Sight {
  const url = sight.url.replace(/^http:/, "https:").replace(/#.*/s, "");
  return {
    ...sight,
    url: URL.canParse(url) ? new URL(url).href : url,
    protocol: sight.protocol && protocolName(sight.protocol),
  };
}

/** A page is not told where a redirect led, or what a stylesheet of another origin fetched. */
export async function observeWithTimingApis(page: Page): Promise<Observer> {
  await page.evaluateOnNewDocument(keepEveryTiming);
  return {
    isPartial: true,
    // Timings go with their page, and bytes on the wire are the only sign of progress.
    reset() {},
    eventCount: () => 0,
    async sights() {
      // A frame may go away at any moment; the server's log still has its requests.
      const frames = await Promise.all(
        page
          .frames()
          .map((frame) =>
            frame
              .evaluate(sightsOfFrame)
              .catch((error) => (frame === page.mainFrame() ? Promise.reject(error) : [])),
          ),
      );
      return frames.flat().map(normalized);
    },
  };
}
