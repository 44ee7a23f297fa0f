import type { Browser, ConnectionTransport, ConnectOptions, Page } from "puppeteer-core";

export const UNOBTRUSIVE: ConnectOptions = {
  defaultViewport: null,
  // Watching the network makes a browser copy every body, on the very core that is being measured.
  networkEnabled: false,
  issuesEnabled: false,
  // Being slow is a result. The trial has its own watch for stalls.
  protocolTimeout: 0,
};

/** Attaches Puppeteer to a browser that a host started, and gives the page that it opened with. */
export async function attach(
  transport: ConnectionTransport,
  protocol: "cdp" | "webDriverBiDi",
): Promise<{ browser: Browser; page: Page }> {
  const { connect } = await import("puppeteer-core");
  const browser = await connect({ ...UNOBTRUSIVE, transport, protocol });
  const [first] = await browser.pages();
  return { browser, page: first ?? (await browser.newPage()) };
}
