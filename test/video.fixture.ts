import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect } from "vitest";
import { outputOf, spawnLocal } from "../harness/process.js";
import { enterLayer } from "../harness/toolbox/container.js";
import { ffmpegLayer } from "../workloads/video/ladder/encode.js";
import { newFolder, study } from "./quicgap.fixture.js";

/** A short, light video, for tests in which its size does not matter. */
export const LIGHT = "--ladder 1+2+4mbit --chunk 1s --duration 3s --protocol h3";

export function saved(name, text) {
  const folder = newFolder();
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** One round of a study that has to succeed, with each trial confirmed and its chunks beside it. */
export async function video(words, ...more) {
  const run = await study(0, `video --rounds 1 ${words}`, ...more);
  const trials = run.trials.map((trial) => {
    expect(trial).toMatchObject({
      observedProtocol: trial.factors.protocol,
      witnesses: ["client", "server"],
    });
    const raw = (name) => readFileSync(join(run.dir, "raw", trial.id, name), "utf8");
    const chunks = parse(raw("chunks.csv"), { columns: true, cast: true });
    return { ...trial, raw, chunks, videoChunks: chunks.filter(({ track }) => track === "video") };
  });
  return { ...run, trials };
}

/** `words` is split at spaces, and sees the folder as /scratch. */
export function ffmpeg(folder, words) {
  const argv = ["ffmpeg", "-v", "error", ...words.split(" ")];
  const flags = ["--unshare-net", "--bind", folder, "/scratch"];
  return outputOf("ffmpeg", spawnLocal(enterLayer({ layer: ffmpegLayer, argv }, flags)));
}
