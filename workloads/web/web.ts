import { linkOf } from "../../harness/lab/link.js";
import { protocolFactor } from "../../harness/lab/protocol.js";
import { type Levels, settingOf } from "../../harness/study/factor.js";
import { quoted } from "../../harness/study/quoted.js";
import { warmFiles } from "../../harness/trial/warm.js";
import type { Workload } from "../../harness/trial/workload.js";
import { BUILT_IN_SITES } from "./built-in/sites.js";
import { contentBytes, makeContent, roughBytesOf, stagedSite } from "./content.js";
import { connectionsFactor, discoveryFactor, visitFactor } from "./factors.js";
import { pageOptionsOf, prepareLoad } from "./load/load.js";
import { readLoad, waterfallOf, webMetrics } from "./metrics.js";
import { loadFile, SCREENSHOT_NAME } from "./record.js";
import { datedAt } from "./replay/routes.js";
import { servedUrl } from "./replay/urls.js";
import { siteFactor, siteOf } from "./site-factor.js";
import { previewOf } from "./site-source.js";

/** Of a usual page: its handshakes and its chains of requests, and the browser's own work. */
const USUAL_ROUND_TRIPS = 15;
const USUAL_WORK_MS = 700;
/** A HAR and a screenshot. */
const EVIDENCE_BYTES = 350e3;

function isRepeat(settings: Levels): boolean {
  return settingOf(settings, visitFactor) === "repeat";
}

/** What the site's source lacks. */
function gapsOf(settings: Levels): string[] {
  const { path, name } = siteOf(settings);
  const count = path === undefined ? 0 : previewOf(path, name).missingBodies.length;
  return count === 0
    ? []
    : [`${quoted(name)} lacks the bodies of ${count} of its objects, which are served as missing.`];
}

function hostWithTwoPorts(settings: Levels): string | undefined {
  const { path, name } = siteOf(settings);
  const urls = path === undefined ? [] : previewOf(path, name).objects.map(({ url }) => servedUrl(url));
  const hosts = [...new Set(urls.map((url) => new URL(url).origin))].map(
    (origin) => new URL(origin).hostname,
  );
  return hosts.find((host, index) => hosts.indexOf(host) !== index);
}

export const web: Workload = {
  name: "web",
  help: "load mirrored sites over each protocol",
  defaultClient: "chromium",
  factors: [siteFactor, visitFactor, discoveryFactor, connectionsFactor],
  browserFactors: [],
  across: {
    factor: siteFactor.name,
    metrics: ["pltMs", "cdtMs", "ttfbMs"],
    shapes: ["objectCount", "bodyBytes"],
  },
  metrics: webMetrics,
  records: ["load.json"],
  prominent: ["receiverCpuS"],
  unsupported(settings, { name, openPage, knowsOnePort }, server) {
    if (!server.replays) return `${server.name} cannot replay a site`;
    if (openPage === undefined) return `${name} cannot load a page: that takes a browser`;
    const isTold =
      settingOf(settings, protocolFactor) === "h3" && settingOf(settings, discoveryFactor) === "known";
    const host = knowsOnePort && isTold ? hostWithTwoPorts(settings) : undefined;
    return host && `${name} cannot be told of HTTP/3 on two ports of ${host}`;
  },
  estimateMs(settings) {
    const { meanBps, longestRttMs } = linkOf(settings);
    const onceMs =
      (roughBytesOf(siteOf(settings)) * 8000) / meanBps + USUAL_ROUND_TRIPS * longestRttMs + USUAL_WORK_MS;
    return isRepeat(settings) ? 1.5 * onceMs : onceMs;
  },
  origins: (settings, folder) => ({
    places: stagedSite(settings, folder).places,
    areShared: settingOf(settings, connectionsFactor) === "shared",
  }),
  replay(settings, folder, clientTimeMs = Date.now()) {
    const { routes, recordedAtMs } = stagedSite(settings, folder);
    return {
      routes: routes.map((route) => datedAt(route, recordedAtMs, clientTimeMs)),
      advertisesHttp3:
        settingOf(settings, discoveryFactor) === "alt-svc" && settingOf(settings, protocolFactor) === "h3",
      isRevisited: isRepeat(settings),
    };
  },
  evidenceBytes: () => EVIDENCE_BYTES,
  layers: (settings) =>
    (settings.site === undefined ? BUILT_IN_SITES : [siteOf(settings).builtIn]).flatMap(
      (site) => site?.layer ?? [],
    ),
  contentBytes,
  makeContent,
  forewarnings: (cells) => [...new Set(cells.flatMap(gapsOf))],
  disclose: (settings) => ({
    standIns: siteOf(settings).builtIn?.synthetic
      ? [
          "The sites called synthetic are generated. Their sizes follow real ones, but their scripts do far less work.",
        ]
      : [],
    notes: [
      "One server answered for every origin, at once and over the same link. No name had to be looked up. The page's clock and randomness were pinned.",
      ...gapsOf(settings),
    ],
    unequal: [
      "nginx follows the browser's stream priorities over HTTP/2 in part, and over HTTP/3 not at all.",
      ...(settingOf(settings, protocolFactor) === "h1"
        ? [
            "Over HTTP/1.1 a browser opens up to six connections to each origin, and shares none between origins.",
          ]
        : []),
    ],
  }),
  loadContent: (trial, folder) =>
    warmFiles(trial, folder, [
      ...new Set(stagedSite(trial.settings, folder).routes.flatMap(({ path }) => path ?? [])),
    ]),
  pageOptions: pageOptionsOf,
  prepare: prepareLoad,
  read(evidence) {
    const saved = loadFile.read(evidence);
    return saved && readLoad(saved);
  },
  series: () => [],
  waterfall(evidence) {
    const saved = loadFile.read(evidence);
    return saved && { ...waterfallOf(saved), screenshotJpeg: evidence.bytes(SCREENSHOT_NAME) };
  },
};
