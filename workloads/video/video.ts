import { offeredOverTime } from "../../harness/probes/link.js";
import { warmFiles } from "../../harness/trial/warm.js";
import type { Workload } from "../../harness/trial/workload.js";
import { whyUnplayable } from "./codecs.js";
import { contentBytes, makeContent, manifestOf, playbackS, servedFiles } from "./content.js";
import { dashjsFacts } from "./dashjs.js";
import { dashjsFamily } from "./dashjs-settings.js";
import { discloseVideo, videoForewarnings } from "./disclose.js";
import { bufferFactor, playbackFactor } from "./factors.js";
import { ffmpegLayer } from "./ladder/encode.js";
import { chunkFactor, ladderFactor, resolutionFactor, sourceFactor } from "./ladder/factors.js";
import { readVideo, videoMetrics } from "./metrics.js";
import { manifestFactor, ownContent } from "./own-content.js";
import { preparePlayback } from "./play.js";
import { videoFile } from "./record.js";
import { abrFactor, cushionFactor, historyFactor, paramFamily, reservoirFactor } from "./rules/factors.js";
import { playbackOverTime } from "./series.js";

export const video: Workload = {
  name: "video",
  help: "play a DASH video with dash.js over each protocol",
  defaultClient: "chromium",
  factors: [
    ...[abrFactor, chunkFactor, playbackFactor, bufferFactor, reservoirFactor, cushionFactor, historyFactor],
    ...[ladderFactor, resolutionFactor, sourceFactor, manifestFactor],
  ],
  browserFactors: [],
  families: [paramFamily, dashjsFamily],
  metrics: videoMetrics,
  prominent: ["receiverNetworkCpuS", "receiverOtherCpuS"],
  unsupported(settings, client) {
    if (client.openPage === undefined || client.media === undefined)
      return `${client.name} cannot play video`;
    const manifest = manifestOf(settings);
    return manifest && whyUnplayable(ownContent(manifest).presentation, client);
  },
  estimateMs: (settings) => playbackS(settings) * 1000,
  origins: () => 1,
  layers: (settings) => (manifestOf(settings) ? [] : [ffmpegLayer]),
  contentBytes,
  makeContent,
  forewarnings: videoForewarnings,
  versions: () => ({ "dash.js": dashjsFacts().version }),
  disclose: discloseVideo,
  loadContent: (trial, folder) => warmFiles(trial, folder, servedFiles(trial.settings, folder)),
  prepare: preparePlayback,
  read(evidence) {
    const saved = videoFile.read(evidence);
    return saved && readVideo(saved);
  },
  series(evidence) {
    const saved = videoFile.read(evidence);
    if (saved === undefined) return [];
    const [rung, ...others] = playbackOverTime(saved);
    return rung ? [rung, ...offeredOverTime(evidence, saved.endMs, rung.title), ...others] : [];
  },
};
