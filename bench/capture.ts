import { readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { CAPTURE_FIGURES } from "../harness/capture/figure-list.js";
import { type Findings, TRANSPORT_OF, type Transport } from "../harness/capture/findings.js";
import { READER, readerPath } from "../harness/capture/layers.js";
import type { Protocol } from "../harness/lab/protocol.js";
import { describeExit, outputOf, spawnLocal } from "../harness/process.js";
import { evidencePath } from "../harness/results/evidence.js";
import { readRun } from "../harness/results/folder.js";
import { type Benchmark, type Figure, median, QUICGAP, timed, under } from "./figure.js";
import { SYNTHETIC, SYNTHETIC_KEYS, syntheticCapture } from "./synthetic-capture.js";
import { buildBothReaders } from "./tshark.js";
import { tsharkFigures } from "./tshark-figures.js";

const LEAST_SPEED_UP = 50;
const STREAMED_BYTES = 10e9;

async function clocked<T>(work: () => Promise<T>): Promise<[result: T, seconds: number]> {
  const startMs = performance.now();
  return [await work(), (performance.now() - startMs) / 1000];
}

async function againstTshark(path: string, transport: Transport): Promise<Figure[]> {
  const argv = [readerPath(), path, "--keylog", join(dirname(path), "capture.keys")];
  const runs: [string, number][] = [];
  while (runs.length < 5) runs.push(await clocked(() => outputOf(READER, spawnLocal(argv))));
  const ownS = median(runs.map(([, seconds]) => seconds));
  const own = (JSON.parse(runs[0]?.[0] ?? "") as Findings).totals[transport];
  if (own === null) throw new Error(`the capture has no ${transport} connection`);
  const [theirs, theirS] = await clocked(() => tsharkFigures(path, transport));
  const differences = CAPTURE_FIGURES.flatMap(({ name, of }) => {
    const [value, expected] = [of(own) ?? Number.NaN, theirs[name]];
    if (expected === undefined) return [];
    return value === expected ? 0 : 100 * Math.abs(value / expected - 1);
  });
  const what = `${transport.toUpperCase()}, ${Math.round(statSync(path).size / 1e6)} MB of capture`;
  return [
    {
      what: `${what}: speed against tshark`,
      measured: `${Math.round(theirS / ownS)} times (${ownS.toPrecision(2)} s, ${theirS.toPrecision(3)} s)`,
      goal: `at least ${LEAST_SPEED_UP} times`,
      met: theirS / ownS >= LEAST_SPEED_UP,
    },
    under(`${what}: largest difference of ${differences.length} figures`, Math.max(...differences), 1, "%"),
  ];
}

/** Without offloads, since tshark cannot split trains. */
export const captureSpeed: Benchmark = async (folder) => {
  await buildBothReaders();
  const dir = join(folder, "run");
  const flags =
    "--size 100MB --link 500mbit --rtt 2ms --loss 0.01% --offloads off --rounds 1 --capture".split(" ");
  await timed([process.execPath, QUICGAP, "download", ...flags, "--out", dir]);
  const figures: Figure[] = [];
  for (const { id, factors } of readRun(dir).trials.filter(({ purpose }) => purpose === "capture")) {
    const path = join(evidencePath(dir, id), "capture.pcap");
    figures.push(...(await againstTshark(path, TRANSPORT_OF[factors.protocol as Protocol])));
  }
  return figures;
};

/** One connection, so that whatever the reader keeps of a packet would add up. */
export const captureMemory: Benchmark = async (folder) => {
  await buildBothReaders();
  const keys = join(folder, "capture.keys");
  writeFileSync(keys, SYNTHETIC_KEYS);
  const burstCount = Math.ceil(STREAMED_BYTES / SYNTHETIC.packetBytes / SYNTHETIC.burstPackets);
  await using reader = spawnLocal([readerPath(), "-", "--keylog", keys]);
  const output = text(reader.stdout);
  await pipeline(syntheticCapture(burstCount), reader.stdin, { end: false });
  const peakKib = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${reader.pid}/status`, "utf8"))?.[1]);
  reader.stdin.end();
  const status = await reader.exited;
  if (status !== 0) throw new Error(describeExit(READER, status, reader.log()));
  const rtt = (JSON.parse(await output) as Findings).totals.quic?.packetRttMs;
  const packets = burstCount * SYNTHETIC.burstPackets;
  return [
    under(
      `peak memory for ${STREAMED_BYTES / 1e9} GB of one QUIC connection`,
      (peakKib * 1024) / 1e6,
      200,
      "MB",
    ),
    {
      what: "its packets that were matched with their ACK",
      measured: `${rtt?.count ?? 0}, after ${rtt?.mean.toPrecision(3)} ms`,
      goal: `${packets}, after ${SYNTHETIC.packetRttMs} ms`,
      met: rtt?.count === packets && Math.abs(rtt.mean - SYNTHETIC.packetRttMs) < 0.01,
    },
  ];
};
