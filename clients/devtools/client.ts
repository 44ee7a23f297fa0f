import type { Host } from "../../harness/lab/host.js";
import type { Levels } from "../../harness/study/factor.js";
import { baseLayer } from "../../harness/toolbox/layer.js";
import type { Client } from "../../harness/trial/client.js";
import { chromium } from "../chromium/chromium.js";
import type { AttachedBrowser } from "./attached-browser.js";
import { watchTab } from "./witness.js";

/** The browser of each cell, by the host that stands in for the receiver of an open lab. */
export const browsersAt = new WeakMap<Host, (settings: Levels) => AttachedBrowser | undefined>();

function browserOf(receiver: Host, settings: Levels): AttachedBrowser {
  const browser = browsersAt.get(receiver)?.(settings);
  if (browser === undefined) throw new Error("no browser is attached to this lab");
  return browser;
}

function whyNotThere(settings: Levels): string | undefined {
  if (settings.protocol === "h1") return "a running browser cannot be held to HTTP/1.1";
  const own = Object.keys(settings).find(
    (name) => name.startsWith(`${chromium.name}.`) || chromium.factors.some((factor) => factor.name === name),
  );
  return own && `${own} cannot be set in a browser that is already running`;
}

const { save: _save, networkProcess: _networkProcess, ...shared } = chromium;

/** It takes the toolbox's Chromium's name and factors, so that a study file needs no change. */
export const attachedChromium: Client = {
  ...shared,
  help: "a running Chrome, through its DevTools endpoint",
  factors: chromium.factors.map((factor) => ({ ...factor, defaults: [] })),
  startMs: 1000,
  unsupported: whyNotThere,
  layer: () => baseLayer,
  async versions(settings, receiver) {
    const { product, userAgent } = browserOf(receiver, settings).version;
    const system = /\(([^)]*)\)/.exec(userAgent)?.[1];
    return { "Chromium elsewhere": system ? `${product} (${system})` : product };
  },
  disclose: () => ({
    notes: [
      "The browser was already running, and quicgap attached to it. Each trial had a new tab, in a private profile with its cache in memory where the browser can make one. Its other tabs and programs went on running.",
    ],
  }),
  async openPage(trial) {
    const browser = browserOf(trial.lab.receiver, trial.settings);
    const name = `the browser at ${browser.endpoint.name}`;
    const page = await browser.openTab();
    page.once("close", () => trial.fail(new Error(`the tab was closed in ${name}`)));
    // A script hears only that a fetch failed, and the console why.
    let complaint = "";
    page.on("console", (message) => {
      if (message.text().includes("net::ERR_")) complaint = message.text();
    });
    trial.quoteOnFailure(name, () => complaint);
    await watchTab(trial, page, name, browser.hasContexts);
    return page;
  },
};
