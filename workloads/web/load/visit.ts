import type { Page } from "puppeteer-core";
import { deferred } from "../../../harness/deferred.js";
import { messageOf } from "../../../harness/errors.js";

const MOST_NAVIGATIONS = 50;

/** Runs in each frame before its own scripts, so that its listener is the first to hear of the load. */
export function stayAfterLoad(): void {
  const navigation: EventTarget | undefined = Reflect.get(window, "navigation");
  if (window !== window.top || location.protocol === "about:") return;
  addEventListener("load", () =>
    navigation?.addEventListener("navigate", (event) => {
      const { sameDocument, url } = Reflect.get(event, "destination") as {
        sameDocument: boolean;
        url: string;
      };
      if (!sameDocument && url !== "about:blank") event.preventDefault();
    }),
  );
}

/** Goes to a URL, and on wherever the page leads before a load event. Gives the number of navigations. */
export async function visit(page: Page, url: string): Promise<number> {
  const looping = deferred<never>();
  let count = 0;
  const onNavigation = (frame: unknown): void => {
    if (frame === page.mainFrame() && ++count > MOST_NAVIGATIONS)
      looping.reject(new Error("the page went on reloading, perhaps for a cookie, which no mirror sets"));
  };
  page.on("framenavigated", onNavigation);
  try {
    await Promise.race([page.goto(url, { waitUntil: "load", timeout: 0 }), looping.promise]);
    return count;
  } catch (error) {
    // Firefox adds its own stack.
    throw new Error(messageOf(error).split("\n")[0]);
  } finally {
    page.off("framenavigated", onNavigation);
  }
}
