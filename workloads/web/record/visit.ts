import type { Browser } from "puppeteer-core";
import { messageOf } from "../../../harness/errors.js";
import { pollFor } from "../../../harness/waiting.js";
import { pinClockAndRandomness } from "../pinning.js";
import { Traffic } from "./traffic.js";

const VIEWPORT = { width: 1280, height: 720 };
const QUIET_MS = 500;
/** After the load event. Streams and pages that poll are never quiet. */
const MOST_SETTLING_MS = 5000;

export interface Visit {
  readonly traffic: Traffic;
  /** Why there was no load event: "timeout", or an error of Chromium's such as ERR_CONNECTION_REFUSED. */
  readonly failure?: string;
  /** Leaves the page. */
  close(): Promise<void>;
}

/** Loads a page in a new tab, bypassing the cache, until its load event and a quiet moment. */
export async function visit(
  browser: Browser,
  url: string,
  startMs: number,
  timeoutMs: number,
): Promise<Visit> {
  const page = await browser.newPage();
  const traffic = new Traffic();
  page.on("dialog", (dialog) => void dialog.accept().catch(() => {}));
  page.on("workercreated", ({ client }) => void traffic.watch(client).catch(() => {}));
  const session = await page.createCDPSession();
  await Promise.all([
    traffic.watch(session),
    // Emptying the cache instead would also make Chromium forget every Alt-Svc.
    session.send("Network.setCacheDisabled", { cacheDisabled: true }),
    session.send("Network.setBypassServiceWorker", { bypass: true }),
    page.setViewport(VIEWPORT),
    page.evaluateOnNewDocument(pinClockAndRandomness, startMs),
  ]);
  const close = (): Promise<void> => page.close();
  const deadlineMs = performance.now() + timeoutMs;
  try {
    await page.goto(url, { waitUntil: "load", timeout: timeoutMs });
  } catch (error) {
    const isLate = error instanceof Error && error.name === "TimeoutError";
    const failure = isLate ? "timeout" : (/ERR_\w+/.exec(messageOf(error))?.[0] ?? messageOf(error));
    return { traffic, failure, close };
  }
  const loadedMs = performance.now();
  const isQuiet = (): boolean =>
    traffic.isIdle && performance.now() - Math.max(loadedMs, traffic.lastEventMs) > QUIET_MS;
  await pollFor(
    async () => isQuiet() || !browser.connected || undefined,
    Math.min(MOST_SETTLING_MS, deadlineMs - loadedMs),
  );
  return { traffic, close };
}
