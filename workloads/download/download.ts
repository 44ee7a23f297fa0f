import { linkOf } from "../../harness/lab/link.js";
import { packetFile } from "../../harness/probes/packets.js";
import { settingOf } from "../../harness/study/factor.js";
import { onReceiverClock } from "../../harness/trial/clocks.js";
import type { TrialContext } from "../../harness/trial/plugin.js";
import { sum } from "../../harness/trial/reading.js";
import { warmFiles } from "../../harness/trial/warm.js";
import type { Workload } from "../../harness/trial/workload.js";
import { fileName, fileSizes, makeFiles } from "./content.js";
import {
  browserDownloadFactor,
  directionFactor,
  durationLimitFactor,
  isUpload,
  parallelFactor,
  sizeFactor,
} from "./factors.js";
import { bodyBytesOf, downloadMetrics, goodputOverTime, readDownload } from "./metrics.js";
import { downloadFile } from "./record.js";
import { SINK_FOLDER } from "./sink.js";
import { makeEndlessFile } from "./timed-download.js";
import { isTimed, prepareDownload, wantedIn, whyNoWay } from "./ways.js";

/** About what is left of the wire's rate after Ethernet, IP, transport and TLS headers. */
const PAYLOAD_SHARE = 0.95;
/** The handshake, the request and slow start. */
const START_ROUND_TRIPS = 8;

/** The clock stops when a file is seen to be whole. The link's counter, read at that moment, has to agree. */
export function checkAgainstWire({ evidence }: TrialContext, bodyBytes: number): void {
  const packets = packetFile.read(evidence);
  if (packets && packets.wire.bytes < bodyBytes) {
    throw new Error(
      `the clock was stopped when the link had carried only ${packets.wire.bytes} of the ${bodyBytes} bytes`,
    );
  }
}

export const download: Workload = {
  name: "download",
  help: "download a file over each protocol",
  defaultClient: "curl",
  factors: [sizeFactor, durationLimitFactor, parallelFactor, directionFactor],
  browserFactors: [browserDownloadFactor],
  metrics: downloadMetrics,
  records: ["download.json"],
  shareable: ["sink.log"],
  unsupported: whyNoWay,
  serving: (settings) => (isUpload(settings) ? { uploadFolder: SINK_FOLDER } : {}),
  estimateMs(settings) {
    if (isTimed(settings)) return settingOf(settings, durationLimitFactor);
    const { meanBps, longestRttMs } = linkOf(settings);
    return (
      (settingOf(settings, sizeFactor) * 8000) / (meanBps * PAYLOAD_SHARE) + START_ROUND_TRIPS * longestRttMs
    );
  },
  // A browser puts all requests to one origin on one connection.
  origins: (settings) => settingOf(settings, parallelFactor),
  contentBytes: (cells) => sum(fileSizes(cells)),
  // The sink compares what a silent client saved, and a server has its folder wherever it runs.
  receiverReadsContent: (settings, client) =>
    client.save === undefined || isUpload(settings) || isTimed(settings),
  makeContent: makeFiles,
  disclose: (settings) => ({
    notes: [
      isTimed(settings)
        ? "With a duration the file is all zeros, which the sender's kernel makes as they are read, at the server's cost. What a client saves goes to a RAM disk and is freed as it arrives."
        : "The files are incompressible and served from the page cache. What a client saves goes to a RAM disk and is freed as it arrives.",
      ...(isUpload(settings)
        ? [
            "In an upload the client is the sender, and the server the receiver, which saves the file. The link's rate, loss and queue are those of the way to the server.",
          ]
        : []),
    ],
  }),
  async prepare(trial, client, contentFolder, server) {
    const { settings, evidence } = trial;
    const { run, arrivedBytes, record } = await prepareDownload(trial, client, server, contentFolder);
    return {
      run,
      progress: arrivedBytes,
      async finish() {
        const recorded = await record();
        const { isUnshaped, peakBps } = linkOf(settings);
        downloadFile.save(evidence, {
          ...recorded,
          ...(!isUnshaped && { linkMbps: peakBps / 1e6 }),
          ...(isUpload(settings) && { isUpload: true, flows: onReceiverClock(trial, recorded.flows) }),
        });
        checkAgainstWire(trial, bodyBytesOf(recorded));
        return {
          wanted: wantedIn(trial),
          connectionCount: trial.origins.length,
          ...(!recorded.watched && { exchanges: recorded.flows }),
          ...(isTimed(settings) && { cutOffAtBytes: bodyBytesOf(recorded) }),
        };
      },
    };
  },
  loadContent: (trial, folder) =>
    isTimed(trial.settings)
      ? makeEndlessFile(trial.settings, folder)
      : warmFiles(trial, folder, fileSizes([trial.settings]).map(fileName)),
  read(evidence) {
    const recorded = downloadFile.read(evidence);
    return recorded && readDownload(recorded);
  },
  series(evidence) {
    const recorded = downloadFile.read(evidence);
    return recorded ? [goodputOverTime(recorded)] : [];
  },
};
