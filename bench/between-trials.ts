import { execFile } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readRun } from "../harness/results/folder.js";
import { type Benchmark, type Figure, median, QUICGAP, timed, under } from "./figure.js";
import { processTree, strangersOn } from "./process-tree.js";

async function gap(folder: string, client: string, limitS: number): Promise<Figure> {
  const out = join(folder, client);
  await timed([process.execPath, QUICGAP, "download", "--client", client, "--rounds", "10", "--out", out]);
  const { trials } = readRun(out);
  // From one trial's start to the next one's, less the transfer: that covers the writing of results too.
  const gapsS = trials.slice(1).map((next, index) => {
    const { startedAt = "", metrics = {} } = trials[index] ?? {};
    return (Date.parse(next.startedAt) - Date.parse(startedAt) - (metrics.durationMs ?? Number.NaN)) / 1000;
  });
  return under(`between ${client} trials, median of ${gapsS.length}`, median(gapsS), limitS, "s");
}

export const betweenTrials: Benchmark = async (folder) => [
  await gap(folder, "curl", 0.5),
  await gap(folder, "chromium", 2.5),
];

export const receiverCores: Benchmark = async (folder) => {
  const out = join(folder, "run");
  const run = execFile(process.execPath, [
    QUICGAP,
    "download",
    "--size",
    "500MB",
    "--rounds",
    "1",
    "--out",
    out,
  ]);
  const ended = once(run, "close");
  const trees = [];
  while (run.exitCode === null && run.signalCode === null) {
    await sleep(200);
    trees.push(processTree(run.pid ?? -1));
  }
  await ended;
  const transferring = trees.filter((tree) =>
    ["curl", "quicgap-sample"].every((wanted) => tree.some(({ name }) => name === wanted)),
  );
  const cpus = readRun(out).header.environment.cores.receiver ?? [];
  const names = new Set(
    transferring.flatMap((tree) => strangersOn(cpus, tree, "curl").map(({ name }) => name)),
  );
  return [
    {
      what: `harness processes allowed on the receiver's cores, in ${transferring.length} looks`,
      measured: [...names].join(", ") || "none",
      goal: "none",
      met: transferring.length > 0 && names.size === 0,
    },
  ];
};
