import type { Page } from "puppeteer-core";

/**
 * A frame that is sent to a file hands it to the download manager, and many can do so at once. Making a
 * frame takes milliseconds, so they are made now, and the function that is returned sends them off.
 */
export async function prepareFrames(page: Page, urls: readonly string[]): Promise<() => Promise<void>> {
  const frames = await page.evaluateHandle(
    (count) =>
      Array.from({ length: count }, () => document.body.appendChild(document.createElement("iframe"))),
    urls.length,
  );
  return () =>
    frames.evaluate((all, sources) => {
      for (const [index, frame] of all.entries()) frame.src = sources[index] ?? "";
    }, urls);
}
