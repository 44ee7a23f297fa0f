import type { ScreenshotOptions } from "puppeteer-core";
import { protocolFactor } from "../../../harness/lab/protocol.js";
import { type Levels, settingOf } from "../../../harness/study/factor.js";
import type { Client, PageOptions } from "../../../harness/trial/client.js";
import type { TrialContext } from "../../../harness/trial/plugin.js";
import { logWith } from "../../../harness/trial/server-log.js";
import type { Transfer } from "../../../harness/trial/workload.js";
import { stagedSite } from "../content.js";
import { discoveryFactor, visitFactor } from "../factors.js";
import { pinClockAndRandomness } from "../pinning.js";
import { type LoadEvidence, loadFile, SCREENSHOT_NAME } from "../record.js";
import { observeWithDevTools } from "./devtools.js";
import { type Milestones, readMilestones } from "./milestones.js";
import { reconcile } from "./reconcile.js";
import { observeWithTimingApis } from "./timing-apis.js";
import { stayAfterLoad, visit } from "./visit.js";

export const VIEWPORT = { width: 1280, height: 720 };

/** Small enough for a report to hold a hundred. Only DevTools can scale one. */
export function screenshotOptions(canScale: boolean | undefined): ScreenshotOptions {
  const small = { quality: 60, clip: { x: 0, y: 0, ...VIEWPORT, scale: 0.5 } };
  return { type: "jpeg", captureBeyondViewport: false, ...(canScale ? small : { quality: 15 }) };
}

function timesSince(
  startMs: number,
  milestones: Milestones,
): Omit<LoadEvidence, "isPageCached" | "isCachePartlySeen" | "objects"> {
  const { requestMs, firstByteMs, domContentLoadedMs, loadMs, firstPaintMs, largestPaintMs } = milestones;
  return {
    startMs,
    requestMs: requestMs - startMs,
    firstByteMs: firstByteMs - startMs,
    domContentLoadedMs: domContentLoadedMs - startMs,
    loadMs: loadMs - startMs,
    firstPaintMs: firstPaintMs && firstPaintMs - startMs,
    largestPaintMs: largestPaintMs && largestPaintMs - startMs,
  };
}

export function pageOptionsOf(settings: Levels): PageOptions {
  return { discovers: settingOf(settings, discoveryFactor) === "alt-svc", sharesProcess: true };
}

export async function prepareLoad(
  trial: TrialContext,
  client: Client,
  contentFolder: string,
): Promise<Transfer> {
  const { settings, evidence } = trial;
  if (client.openPage === undefined) throw new Error(`${client.name} cannot open a page`);
  const { url, recordedAtMs, routes } = stagedSite(settings, contentFolder);
  const origins = new Set(routes.map((route) => new URL(route.url).origin));
  const options = pageOptionsOf(settings);
  const page = await client.openPage(trial, options);
  page.on("error", trial.fail);
  page.on(
    "dialog",
    (dialog) => void (dialog.type() === "beforeunload" ? dialog.accept() : dialog.dismiss()).catch(() => {}),
  );
  await page.setViewport(VIEWPORT);
  await page.evaluateOnNewDocument(pinClockAndRandomness, recordedAtMs);
  await page.evaluateOnNewDocument(stayAfterLoad);

  const observer = await (client.hasDevTools ? observeWithDevTools : observeWithTimingApis)(page);
  const isRepeat = settingOf(settings, visitFactor) === "repeat";
  let [earlierCount, askedMs, navigationCount] = [0, 0, 0];

  const rehearse: Transfer["rehearse"] = async (server) => {
    await visit(page, url);
    await page.evaluate(readMilestones);
    await visit(page, "about:blank");
    await page.hangUp?.();
    await server.hangUp?.();
    earlierCount = (await server.served?.())?.length ?? 0;
    observer.reset();
  };

  return {
    ...(isRepeat && { rehearse }),
    async run() {
      askedMs = await page.evaluate(() => performance.timeOrigin + performance.now());
      navigationCount = await visit(page, url);
    },
    progress: async () => observer.eventCount(),
    async finish(server) {
      const milestones = await page.evaluate(readMilestones);
      const answered = (await observer.sights()).filter(
        ({ outcome, endMs = Infinity, url: asked }) =>
          outcome === "answered" && endMs <= milestones.loadMs && origins.has(new URL(asked).origin),
      );
      // The browser is asked last, so that what the server has logged and it does not know of is hidden from it.
      const served = await logWith(server, answered, earlierCount);
      const sights = await observer.sights();
      // Where a script led on to another document, that one's own clock starts too late.
      const firstMs = observer.isPartial ? (navigationCount > 1 ? askedMs : undefined) : sights[0]?.startMs;
      const startMs = Math.min(milestones.navigationMs, firstMs ?? Infinity);
      const { loadMs } = milestones;
      const { objects, account } = reconcile({
        sights,
        served,
        isPartial: observer.isPartial,
        origins,
        startMs,
        loadMs,
      });
      const own = objects.find((object) => object.url === milestones.url.replace(/#.*/s, ""));
      loadFile.save(evidence, {
        ...timesSince(startMs, milestones),
        isCachePartlySeen: isRepeat && observer.isPartial,
        isPageCached: own?.state === "cached",
        objects,
      });
      if (observer.har) evidence.add("page.har", JSON.stringify(await observer.har(url)));
      evidence.setBytes(SCREENSHOT_NAME, await page.screenshot(screenshotOptions(client.hasDevTools)));
      if (own === undefined || own.state === "missing")
        throw new Error(`the load ended at ${milestones.url}, which is not in the mirror`);
      const isMixed = options.discovers && settingOf(settings, protocolFactor) === "h3";
      return { ...account, ...(isMixed && { otherProtocol: "h2" }) };
    },
  };
}
