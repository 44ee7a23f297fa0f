import type { Client } from "../../harness/trial/client.js";
import { versionText } from "../../harness/trial/version.js";
import { prepareDownloads } from "./downloads.js";
import { BINARY, launch, layer } from "./launch.js";

export const firefox: Client = {
  name: "firefox",
  help: "Debian's Firefox ESR, headless, through Puppeteer",
  factors: [],
  protocols: ["h2", "h3"],
  startMs: 12_000,
  quietMs: 1000,
  layer: () => layer,
  async versions(_settings, host) {
    const text = await versionText(host, layer, [BINARY, "--version"]);
    return { Firefox: /Firefox (\S+)/.exec(text)?.[1] ?? text.trim() };
  },
  disclose: () => ({
    notes: [
      "Firefox ran headless, with a fresh profile for each trial. It was told each origin's protocol beforehand, and its fallback from HTTP/3 was off.",
    ],
  }),
  save: async (trial, urls, folder) => prepareDownloads(await launch(trial, folder), urls),
  openPage: async (trial) => (await launch(trial)).page,
};
