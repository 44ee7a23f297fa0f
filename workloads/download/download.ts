import { linkOf } from "../../harness/lab/link.js";
import { packetFile } from "../../harness/probes/packets.js";
import { optionalSettingOf, settingOf } from "../../harness/study/factor.js";
import type { Client } from "../../harness/trial/client.js";
import type { TrialContext } from "../../harness/trial/plugin.js";
import { sum } from "../../harness/trial/reading.js";
import { warmFiles } from "../../harness/trial/warm.js";
import type { Wanted, Workload } from "../../harness/trial/workload.js";
import { fileName, fileSizes, makeFiles } from "./content.js";
import { browserDownloadFactor, parallelFactor, partSizes, sizeFactor } from "./factors.js";
import { downloadMetrics, goodputOverTime, readDownload } from "./metrics.js";
import { type Download, type DownloadRecord, downloadFile } from "./record.js";
import { savedDownload } from "./saved-download.js";
import { streamedDownload } from "./streamed-download.js";

/** About what is left of the wire's rate after Ethernet, IP, transport and TLS headers. */
const PAYLOAD_SHARE = 0.95;
/** The handshake, the request and slow start. */
const START_ROUND_TRIPS = 8;

async function downloadWith(
  trial: TrialContext,
  client: Client,
  wanted: readonly Wanted[],
): Promise<Download> {
  if (client.openPage && optionalSettingOf(trial.settings, browserDownloadFactor) === "fetch") {
    return streamedDownload(await client.openPage(trial), wanted, trial.sampleIntervalMs);
  }
  if (client.save === undefined) throw new Error(`${client.name} cannot save a file`);
  return savedDownload(trial, client.save, wanted);
}

/** The clock stops when a file is seen to be whole. The link's counter, read at that moment, has to agree. */
function checkAgainstWire({ evidence }: TrialContext, { flows }: DownloadRecord): void {
  const packets = packetFile.read(evidence);
  const bodyBytes = sum(flows.map((flow) => flow.bodyBytes));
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
  factors: [sizeFactor, parallelFactor],
  browserFactors: [browserDownloadFactor],
  metrics: downloadMetrics,
  records: ["download.json"],
  shareable: ["sink.log"],
  unsupported(settings, client) {
    if (partSizes(settings).includes(0)) return "there are more connections than bytes";
    const streams = optionalSettingOf(settings, browserDownloadFactor) === "fetch";
    return streams || client.save ? undefined : `${client.name} cannot save a file`;
  },
  estimateMs(settings) {
    const { meanBps, longestRttMs } = linkOf(settings);
    return (
      (settingOf(settings, sizeFactor) * 8000) / (meanBps * PAYLOAD_SHARE) + START_ROUND_TRIPS * longestRttMs
    );
  },
  // A browser puts all requests to one origin on one connection.
  origins: (settings) => settingOf(settings, parallelFactor),
  contentBytes: (cells) => sum(fileSizes(cells)),
  makeContent: makeFiles,
  disclose: () => ({
    notes: [
      "The files are incompressible and served from the page cache. What a client saves goes to a RAM disk and is freed as it arrives.",
    ],
  }),
  async prepare(trial, client) {
    const wanted = partSizes(trial.settings).map((bodyBytes, index) => ({
      url: `https://${trial.origins[index]?.hostname}/${fileName(bodyBytes)}`,
      bodyBytes,
    }));
    const { run, arrivedBytes, record } = await downloadWith(trial, client, wanted);
    return {
      run,
      progress: arrivedBytes,
      async finish() {
        const recorded = await record();
        downloadFile.save(trial.evidence, { ...recorded, linkMbps: linkOf(trial.settings).peakBps / 1e6 });
        checkAgainstWire(trial, recorded);
        return { wanted, connectionCount: wanted.length, exchanges: recorded.flows };
      },
    };
  },
  loadContent: (trial, folder) => warmFiles(trial, folder, fileSizes([trial.settings]).map(fileName)),
  read(evidence) {
    const recorded = downloadFile.read(evidence);
    return recorded && readDownload(recorded);
  },
  series(evidence) {
    const recorded = downloadFile.read(evidence);
    return recorded ? [goodputOverTime(recorded)] : [];
  },
};
