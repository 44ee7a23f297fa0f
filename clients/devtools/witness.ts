import type { Page } from "puppeteer-core";
import type { TrialContext } from "../../harness/trial/plugin.js";

const SHOWN_LIMIT_MS = 10_000;
const HIDDEN =
  "its tab was not on the screen, and a browser slows such a tab. Keep the screen on and the window in front";

/** Runs in the page. The hosts whose first request opened no connection, once it is called again. */
function watchConnections(): () => string[] {
  const firsts = new Map<string, PerformanceResourceTiming>();
  const take = (entries: PerformanceEntryList): void => {
    for (const entry of entries as PerformanceResourceTiming[]) {
      const { host, protocol } = new URL(entry.name);
      const first = firsts.get(host);
      if (protocol === "https:" && (!first || entry.startTime < first.startTime)) firsts.set(host, entry);
    }
  };
  const observer = new PerformanceObserver((list) => take(list.getEntries()));
  observer.observe({ type: "resource" });
  return () => {
    take(observer.takeRecords());
    return [...firsts].flatMap(([host, { connectStart, connectEnd }]) =>
      connectEnd > connectStart ? [] : host,
    );
  };
}

/** Runs in the page. */
function wasHiddenSince(sinceMs: number): boolean {
  return performance
    .getEntriesByType("visibility-state")
    .some(({ name, startTime }) => name === "hidden" && performance.timeOrigin + startTime > sinceMs);
}

/** Runs in the page. */
function untilHidden(): Promise<void> {
  return new Promise((resolve) => document.addEventListener("visibilitychange", () => resolve()));
}

/** Fails the trial for what a browser that quicgap did not start may do unseen: hide the tab, or use an old connection. */
export async function watchTab(
  trial: TrialContext,
  page: Page,
  name: string,
  isFresh: boolean,
): Promise<void> {
  await page
    .waitForFunction(() => document.visibilityState === "visible", { polling: 50, timeout: SHOWN_LIMIT_MS })
    .catch((error) => {
      throw error.name === "TimeoutError" ? new Error(`${name}: ${HIDDEN}`) : error;
    });
  const shownMs = await page.evaluate(() => performance.timeOrigin + performance.now());
  const isMirror = trial.origins.some(({ isFallback }) => isFallback);
  const fail = (): void => trial.fail(new Error(`${name}: ${HIDDEN}`));
  // A hidden video stops, and would be taken for a stall. A page that is left for another is hidden too.
  if (!isMirror) page.evaluate(untilHidden).then(fail, () => {});
  const warmHosts = isFresh ? undefined : await page.evaluateHandle(watchConnections);
  trial.afterProof(async () => {
    if (await page.evaluate(wasHiddenSince, shownMs)) fail();
    const [host] = (await warmHosts?.evaluate((list) => list())) ?? [];
    if (host !== undefined) throw new Error(`${name} reached ${host} without a new connection`);
  });
}
