import { offeredOverTime } from "../../harness/probes/link.js";
import type { Levels } from "../../harness/study/factor.js";
import { warmFiles } from "../../harness/trial/warm.js";
import type { Workload } from "../../harness/trial/workload.js";
import { whyUnplayable } from "./codecs.js";
import { contentBytes, longestChunkS, makeContent, manifestOf, playbackS, servedFiles } from "./content.js";
import { dashjsFacts } from "./dashjs.js";
import { dashjsFamily } from "./dashjs-settings.js";
import { discloseVideo, videoForewarnings } from "./disclose.js";
import { bufferFactor, playbackFactor, secondsOf } from "./factors.js";
import { ffmpegLayer } from "./ladder/encode.js";
import { chunkFactor, ladderFactor, resolutionFactor, sourceFactor } from "./ladder/factors.js";
import { readVideo, videoMetrics } from "./metrics.js";
import { manifestFactor, ownContent } from "./own-content.js";
import { pageOptionsOf, preparePlayback } from "./play.js";
import { videoFile } from "./record.js";
import { abrFactor, cushionFactor, historyFactor, paramFamily, reservoirFactor } from "./rules/factors.js";
import { playbackOverTime } from "./series.js";

/** With less to spare beside a chunk, dash.js waits until the buffer is nearly dry, or never starts. */
function whyNoRoom(settings: Levels): string | undefined {
  const initialS = Number(settings["dashjs.streaming.buffer.initialBufferLevel"] ?? 0);
  const neededS = Math.ceil(longestChunkS(settings) + Math.max(1, initialS));
  if (secondsOf(settings, bufferFactor) >= neededS) return undefined;
  return `a chunk and ${initialS > 1 ? "the initial buffer level" : "a second to spare"} need a --buffer of ${neededS}s`;
}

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
  records: ["video.json", "chunks.csv"],
  shareable: ["player.json", "rule.log"],
  prominent: ["receiverNetworkCpuS", "receiverOtherCpuS"],
  unsupported(settings, client, server) {
    if (server.keepsNoLog) return `${server.name} keeps no log of the chunks that it serves`;
    if (client.openPage === undefined || client.media === undefined)
      return `${client.name} cannot play video: that takes a browser`;
    const manifest = manifestOf(settings);
    return (manifest && whyUnplayable(ownContent(manifest).presentation, client)) ?? whyNoRoom(settings);
  },
  estimateMs: (settings) => playbackS(settings) * 1000,
  origins: () => 1,
  pageOptions: pageOptionsOf,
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
