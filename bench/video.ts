import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { terminalProgress } from "../cli/terminal-progress.js";
import { claimMachine } from "../harness/machine/prepare.js";
import { readRun } from "../harness/results/folder.js";
import { cachePath, freeDiskBytes } from "../harness/toolbox/cache.js";
import { mean, sum } from "../harness/trial/reading.js";
import { makeContent } from "../workloads/video/content.js";
import { rungFolder } from "../workloads/video/ladder/encode.js";
import { recipesOf } from "../workloads/video/ladder/recipe.js";
import { video } from "../workloads/video/video.js";
import { type Benchmark, QUICGAP, timed, under } from "./figure.js";
import { processTree } from "./process-tree.js";

export const ladder: Benchmark = async () => {
  const defaults = Object.fromEntries(
    video.factors.flatMap(({ name, defaults }) => defaults.map((level) => [name, level])),
  );
  const settings = { ...defaults, duration: "5min" };
  const { signal } = new AbortController();
  using _machine = await claimMachine(terminalProgress, signal);
  const content = cachePath("content");
  for (const folder of [content, ...recipesOf(settings).map(rungFolder)])
    rmSync(folder, { recursive: true, force: true });
  const [startMs, freeBytes] = [performance.now(), freeDiskBytes(content)];
  await makeContent([settings], content, terminalProgress, signal);
  const figures = [
    under("the default ladder, for five minutes of playback", (performance.now() - startMs) / 1000, 30, "s"),
    under("its disk", (freeBytes - freeDiskBytes(content)) / 1e9, 2.5, "GB"),
  ];
  rmSync(content, { recursive: true });
  return figures;
};

export const videoOverhead: Benchmark = async (folder) => {
  const out = join(folder, "run");
  await timed([
    process.execPath,
    QUICGAP,
    "video",
    "--abr",
    "rb",
    "--duration",
    "10s",
    "--rounds",
    "3",
    "--out",
    out,
  ]);
  const beyondS = readRun(out).trials.map(({ elapsedMs }) => elapsedMs / 1000 - 10);
  return [
    under(
      `a Chromium trial beyond its playback, the longest of ${beyondS.length}`,
      Math.max(...beyondS),
      5,
      "s",
    ),
  ];
};

/** Proportional, so that pages which the browser's processes share count once. */
function browserMemoryMb(pid: number): number {
  const browser = processTree(pid).filter(({ command }) => command.includes("/chromium/"));
  const sizesKib = browser.map((process) => {
    try {
      return Number(
        /^Pss:\s*(\d+)/m.exec(readFileSync(`/proc/${process.pid}/smaps_rollup`, "utf8"))?.[1] ?? 0,
      );
    } catch {
      // It ended in the meantime.
      return 0;
    }
  });
  return (sum(sizesKib) * 1024) / 1e6;
}

export const longPlayback: Benchmark = async (folder) => {
  const out = join(folder, "run");
  const flags = [
    "--protocol",
    "h2",
    "--ladder",
    "200mbit",
    "--abr",
    "rb",
    "--duration",
    "5min",
    "--rounds",
    "1",
  ];
  const run = execFile(process.execPath, [QUICGAP, "video", ...flags, "--out", out]);
  const ended = once(run, "close");
  const samplesMb: number[] = [];
  while (run.exitCode === null && run.signalCode === null) {
    await sleep(3000);
    samplesMb.push(browserMemoryMb(run.pid ?? -1));
  }
  await ended;
  const playing = samplesMb.filter((mb) => mb > 0);
  // A minute once the buffer has filled, and one before it drains.
  const [early, late] = [mean(playing.slice(10, 30)), mean(playing.slice(-30, -10))];
  const { stallCount, bitrateMbps, playedS } = readRun(out).trials[0]?.metrics ?? {};
  return [
    {
      what: "five minutes of the top rung over HTTP/2 at 1 Gbit/s",
      measured: `${stallCount} stalls in ${playedS?.toFixed(0)} s at ${bitrateMbps} Mbit/s`,
      goal: "no stall",
      met: stallCount === 0,
    },
    {
      what: "Chromium's memory, early and late in them",
      measured: `${early.toFixed(0)} MB and ${late.toFixed(0)} MB`,
      goal: "within 10%",
      met: late < 1.1 * early,
    },
  ];
};
