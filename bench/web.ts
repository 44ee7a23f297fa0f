import { join } from "node:path";
import { readRun } from "../harness/results/folder.js";
import { sum } from "../harness/trial/reading.js";
import { type Benchmark, QUICGAP, timed, under } from "./figure.js";

const ROUNDS = 5;

export const webOverhead: Benchmark = async (folder) => {
  const out = join(folder, "run");
  const wholeS = await timed([
    process.execPath,
    QUICGAP,
    "web",
    "--site",
    "synthetic-100",
    "--rounds",
    "1",
    "--out",
    out,
  ]);
  const { trials } = readRun(out);
  const loadsS = sum(trials.map(({ metrics }) => metrics.pltMs ?? Number.NaN)) / 1000;
  return [
    under(
      `all but the load itself, the mean of ${trials.length} loads of 100 sites`,
      (wholeS - loadsS) / trials.length,
      2.5,
      "s",
    ),
    under(`${ROUNDS} times that round, with its set-up and report`, (ROUNDS * wholeS) / 60, 60, "min"),
  ];
};
