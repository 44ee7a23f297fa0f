import { spawnSync } from "node:child_process";
import { onTestFinished } from "vitest";
import { scratchFolder } from "../scratch-folder.fixture.js";
import { testStudy } from "../study/schema.fixture.js";
import type { Study } from "../study/study.js";
import { FORMAT_VERSION, type RunHeader } from "./run.js";
import type { Trial } from "./trial.js";

export function headerOf(study: Study = testStudy()): RunHeader {
  return {
    formatVersion: FORMAT_VERSION,
    startedAt: "2026-01-01T00:00:00.000Z",
    study,
    seed: study.seed,
    environment: {
      cpu: "Synthetic CPU",
      kernel: "6.1.0",
      memoryBytes: 2 ** 33,
      cores: { receiver: [1], sender: [0] },
      versions: { fetcher: "1.0" },
      fidelity: "full",
      fidelityNotes: [],
    },
    setup: { tuning: [], notes: [], unequal: [] },
  };
}

export function trialOf(id: string, fields: Partial<Trial> = {}): Trial {
  return {
    id,
    round: 1,
    purpose: "measure",
    factors: { protocol: "h2" },
    status: "ok",
    error: null,
    observedProtocol: "h2",
    witnesses: ["client", "server"],
    metrics: { goodputMbps: 900 },
    absent: {},
    warnings: [],
    bottleneck: null,
    startedAt: "2026-01-01T00:00:01.000Z",
    elapsedMs: 1000,
    ...fields,
  };
}

/** A real file system of 64 KiB. Where it cannot be mounted the test is skipped, except in CI. */
export function tinyDisk(skip: (why: string) => never): string {
  const dir = scratchFolder();
  if (spawnSync("mount", ["-t", "tmpfs", "-o", "size=64k", "tmpfs", dir]).status !== 0) {
    const why = "mounting a tiny tmpfs needs root";
    if (process.env.CI) throw new Error(why);
    skip(why);
  }
  onTestFinished(() => void spawnSync("umount", ["--lazy", dir]));
  return dir;
}

/** What the call throws. */
export function thrownBy(call: () => unknown): unknown {
  try {
    call();
  } catch (error) {
    return error;
  }
  throw new Error("nothing was thrown");
}
