import { catalogFor } from "../cli/catalog.js";
import { AUTHORITY_PATH, parseReport, transferFlags, WRITE_OUT } from "../clients/curl/curl.js";
import { SCRATCH } from "../harness/lab/host.js";
import { protocolFactor } from "../harness/lab/protocol.js";
import { outputOf } from "../harness/process.js";
import { settingOf } from "../harness/study/factor.js";
import { baseLayer } from "../harness/toolbox/layer.js";
import type { Catalog } from "../harness/trial/catalog.js";
import type { Flow } from "../harness/trial/client.js";
import { mean } from "../harness/trial/reading.js";
import type { Workload } from "../harness/trial/workload.js";
import { fileName } from "../workloads/download/content.js";
import { downloadFile } from "../workloads/download/record.js";
import type { Benchmark, Figure } from "./figure.js";
import { withCells } from "./trials.js";

const PAIRS = 12;
const BYTES = 200e6;

/** The same curl command, saving to the same RAM disk, with no probe, no sink and no holding of the process. */
const prepareBare: Workload["prepare"] = async (trial) => {
  const url = `https://${trial.origins[0]?.hostname}/${fileName(BYTES)}`;
  const flags = transferFlags(settingOf(trial.settings, protocolFactor), trial.origins, `${SCRATCH}/bare`);
  await trial.receiver.writeFile(AUTHORITY_PATH, trial.lab.trust.authorityPem);
  const flows: Flow[] = [];
  return {
    async run() {
      const argv = ["curl", ...flags, "--write-out", WRITE_OUT, url];
      const curl = trial.receiver.start({ name: "curl", account: "receiver", layer: baseLayer, argv });
      flows.push(parseReport(await outputOf("curl", curl)));
    },
    progress: async () => flows.length,
    async finish() {
      downloadFile.save(trial.evidence, { flows, arrivals: [], linkMbps: 1000 });
      return { wanted: [{ url, bodyBytes: BYTES }], connectionCount: 1, exchanges: flows };
    },
  };
};

export const overhead: Benchmark = (folder) => {
  const full = catalogFor("download");
  const bare: Catalog = { ...full, probes: [], workload: { ...full.workload, prepare: prepareBare } };
  return withCells(full, { size: `${BYTES}B` }, folder, async (cells, measure) => {
    const figures: Figure[] = [];
    for (const cell of cells) {
      const logRatios: number[] = [];
      for (let pair = 0; pair < PAIRS; pair++) {
        // Each goes first in turn, so that drift cancels.
        const [first, second, sign] = pair % 2 === 0 ? [full, bare, 1] : [bare, full, -1];
        logRatios.push(
          sign *
            Math.log((await measure(first, cell)).goodputMbps / (await measure(second, cell)).goodputMbps),
        );
      }
      const percent = 100 * Math.expm1(mean(logRatios));
      figures.push({
        what: `curl's goodput over ${cell.factors.protocol} against bare curl, ${PAIRS} pairs`,
        measured: `${percent > 0 ? "+" : ""}${percent.toFixed(2)}%`,
        goal: "within 1%",
        met: Math.abs(percent) < 1,
      });
    }
    return figures;
  });
};
