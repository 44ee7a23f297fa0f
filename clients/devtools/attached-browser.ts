import { randomUUID } from "node:crypto";
import type { Browser, CDPSession, Page, Protocol } from "puppeteer-core";
import { MachineError, messageOf } from "../../harness/errors.js";
import { type ClockLead, measureLead } from "../../harness/lab/remote/clock.js";
import { unlessAborted, within } from "../../harness/waiting.js";
import { UNOBTRUSIVE } from "../browser/connection.js";
import { ACCEPTED_HOST, ANSWER_LIMIT_MS, type Endpoint, socketUrlOf } from "./endpoint.js";

const SILENT = `it did not answer in ${ANSWER_LIMIT_MS / 1000} s`;

/** Somebody's running browser. It touches only the tabs that it opens, and leaves the browser running. */
export class AttachedBrowser implements AsyncDisposable {
  private readonly closings: (() => Promise<unknown>)[] = [];

  private constructor(
    readonly endpoint: Endpoint,
    private readonly browser: Browser,
    private readonly session: CDPSession,
    readonly version: Protocol.Browser.GetVersionResponse,
    /** Chrome on Android has none. */
    readonly hasContexts: boolean,
  ) {}

  static async at(endpoint: Endpoint, stop: AbortSignal): Promise<AttachedBrowser> {
    const browserWSEndpoint = await socketUrlOf(endpoint, stop);
    const { connect } = await import("puppeteer-core");
    const { NodeWebSocketTransport } = await import("puppeteer-core/internal/node/NodeWebSocketTransport.js");
    const opening = NodeWebSocketTransport.create(browserWSEndpoint, ACCEPTED_HOST);
    const attach = async (): Promise<AttachedBrowser> => {
      let isAttached = false;
      const browser = await connect({
        ...UNOBTRUSIVE,
        transport: await opening,
        // The tabs that are there already are the user's, and one that a phone has frozen would never answer.
        targetFilter: (target) => isAttached || target.type() === "browser",
      });
      isAttached = true;
      const session = await browser.target().createCDPSession();
      const hasContexts = await session.send("Target.createBrowserContext", { disposeOnDetach: true }).then(
        (context) => session.send("Target.disposeBrowserContext", context).then(() => true),
        () => false,
      );
      return new AttachedBrowser(
        endpoint,
        browser,
        session,
        await session.send("Browser.getVersion"),
        hasContexts,
      );
    };
    try {
      return await unlessAborted(within(attach(), ANSWER_LIMIT_MS, SILENT), stop);
    } catch (error) {
      void opening.then((transport) => transport.close()).catch(() => {});
      stop.throwIfAborted();
      const cause = String(Reflect.get(Object(error), "message") ?? error);
      throw new MachineError(`the browser at ${endpoint.name} could not be attached to: ${cause}`);
    }
  }

  /** Undefined if it does not tell. */
  async commandLine(): Promise<string[] | undefined> {
    const asked = within(this.session.send("Browser.getBrowserCommandLine"), ANSWER_LIMIT_MS, SILENT);
    return (await asked.catch(() => this.verify()))?.arguments;
  }

  /** A blank tab in front, in a profile of its own where the browser can make one. */
  async openTab(): Promise<Page> {
    const { browser, session, closings } = this;
    // With `disposeOnDetach` it goes even if quicgap is killed.
    const context = this.hasContexts
      ? await session.send("Target.createBrowserContext", { disposeOnDetach: true })
      : undefined;
    if (context) closings.push(() => session.send("Target.disposeBrowserContext", context));
    const url = `about:blank#quicgap-${randomUUID()}`;
    const created = await session.send("Target.createTarget", { url, ...context });
    if (!context) closings.push(() => session.send("Target.closeTarget", created));
    // By its address, since on Android the id that came back may be another than the page's.
    const target = await browser.waitForTarget((each) => each.type() === "page" && each.url() === url);
    const page = await target.asPage();
    await page.bringToFront();
    return page;
  }

  async clockLead(): Promise<ClockLead> {
    const page = await within(this.openTab(), ANSWER_LIMIT_MS, SILENT);
    const lead = await within(
      measureLead(() => page.evaluate(() => Date.now())),
      ANSWER_LIMIT_MS,
      SILENT,
    );
    await this.closeTabs();
    return lead;
  }

  /** One that the user has closed, or that went with its browser, is closed too. */
  async closeTabs(): Promise<void> {
    const closed = Promise.allSettled(this.closings.splice(0).map((close) => close()));
    await within(closed, ANSWER_LIMIT_MS, SILENT).catch(() => {});
  }

  async verify(): Promise<undefined> {
    try {
      await within(this.session.send("Browser.getVersion"), ANSWER_LIMIT_MS, SILENT);
      return undefined;
    } catch (error) {
      // Nothing is left to wait for.
      this.closings.length = 0;
      throw new MachineError(
        `the browser at ${this.endpoint.name} went away: ${this.browser.connected ? messageOf(error) : "the connection was closed"}`,
        "Finished trials are kept. Start it again with the same flags, and `quicgap resume` the run.",
      );
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.closeTabs();
    await this.browser.disconnect();
  }
}
