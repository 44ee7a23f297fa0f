import type { Page } from "puppeteer-core";

/** A frame that is sent to a file hands it to the download manager, and many can do so at once. */
export async function openInFrames(page: Page, urls: readonly string[]): Promise<void> {
  await page.evaluate((sources) => {
    for (const src of sources) document.body.append(Object.assign(document.createElement("iframe"), { src }));
  }, urls);
}
