import { SCRATCH } from "../../harness/lab/host.js";
import { lineReader } from "../../harness/process.js";
import { baseLayer } from "../../harness/toolbox/layer.js";
import type { Client, Flow } from "../../harness/trial/client.js";
import type { TrialContext } from "../../harness/trial/plugin.js";
import { sum } from "../../harness/trial/reading.js";
import type { Wanted } from "../../harness/trial/workload.js";
import type { Arrival, Download } from "./record.js";

const FOLDER = `${SCRATCH}/downloads`;

/** The client saves to the RAM disk, where the sink times what arrives and frees it again. */
export async function savedDownload(
  trial: TrialContext,
  save: NonNullable<Client["save"]>,
  wanted: readonly Wanted[],
): Promise<Download> {
  const totalBytes = sum(wanted.map(({ bodyBytes }) => bodyBytes));
  await trial.receiver.makeFolder(FOLDER);
  const start = await save(
    trial,
    wanted.map(({ url }) => url),
    FOLDER,
  );
  const argv = ["quicgap-sink", FOLDER, String(totalBytes), String(trial.sampleIntervalMs)];
  const nextLine = lineReader(
    "the sink",
    trial.receiver.start({ name: "sink", account: "harness", layer: baseLayer, argv }),
  );

  const arrivals: Arrival[] = [];
  const arrivedBytes = (): number => arrivals.at(-1)?.[1] ?? 0;
  const readArrival = async (): Promise<void> => {
    const arrival = JSON.parse(await nextLine()) as Arrival;
    // Of the time before the first byte, only the end is of interest.
    if (arrival[1] === 0) arrivals.pop();
    arrivals.push(arrival);
  };
  await readArrival();
  const allArrived = (async () => {
    while (arrivedBytes() < totalBytes) await readArrival();
  })();
  allArrived.catch(trial.fail);

  let reported: Promise<Flow[]> = Promise.resolve([]);
  return {
    async run() {
      reported = start();
      // A client may say that it is done before its file is whole. If it got less, that never happens.
      const waitForFile = (flows: Flow[]): Promise<void> | undefined =>
        sum(flows.map(({ bodyBytes }) => bodyBytes)) === totalBytes ? allArrived : undefined;
      await Promise.race([allArrived, reported.then(waitForFile)]);
    },
    arrivedBytes: async () => arrivedBytes(),
    record: async () => ({ flows: await reported, arrivals }),
  };
}
