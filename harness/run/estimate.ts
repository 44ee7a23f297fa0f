import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { captureBytes } from "../capture/tcpdump.js";
import { InputError } from "../errors.js";
import { linkOf } from "../lab/link.js";
import { carriageOf } from "../lab/protocol.js";
import { roughBytes } from "../rough.js";
import type { Cell } from "../study/factor.js";
import type { PlannedTrial } from "../study/plan.js";
import { extraPurposesOf } from "../study/purposes.js";
import { cacheHome, cachePath, freeDiskBytes, nearestExisting } from "../toolbox/cache.js";
import { programsOf } from "../trial/catalog.js";
import { sum } from "../trial/reading.js";
import type { Job } from "./job.js";
import { trialsOfShare } from "./planner.js";

/** A browser's evidence, in whole disk blocks. curl's is about half of it. */
const BYTES_PER_TRIAL = 80e3;
const REPORT_BYTES = 1e6;
/** What an extra trial takes beyond a measuring one: its probe starts a program and digests its output. */
export const EXTRA_TRIAL_MS = 3000;
const EXTRA_TRIAL_BYTES = 1e6;

/** With `precision` or `maxTimeS` a run may stop short of these. */
export interface Estimate {
  readonly trialCount: number;
  /** If every transfer fills its link. */
  readonly durationMs: number;
  /** In the cache, beyond what is there. */
  readonly contentBytes: number;
  readonly resultBytes: number;
}

export function estimateTrialMs({ catalog }: Job, { settings }: Cell): number {
  return catalog.workload.estimateMs(settings) + programsOf(catalog, settings).client.startMs;
}

/** Estimates each cell once, however many trials it has. */
export function trialTimer(job: Job): (trial: PlannedTrial) => number {
  const cellsMs = new Map(job.plan.cells.map((cell) => [cell, estimateTrialMs(job, cell)]));
  return ({ cell, purpose }) => (cellsMs.get(cell) ?? 0) + (purpose === "measure" ? 0 : EXTRA_TRIAL_MS);
}

/** What is served stands for what is sent, which for a download it is, as far as the link has time for it. */
function capturesBytes({ study, plan, catalog: { workload } }: Job): number {
  if (!study.capture) return 0;
  return sum(
    plan.cells.map(({ settings }) => {
      const linkBytes = (linkOf(settings).meanBps / 8000) * workload.estimateMs(settings);
      const bodyBytes = Math.min(workload.contentBytes([settings]), linkBytes);
      return captureBytes(carriageOf(settings), bodyBytes);
    }),
  );
}

export function estimate(job: Job): Estimate {
  const whole = estimateWhole(job);
  if (job.share === undefined) return whole;
  const trials = trialsOfShare(job, job.share);
  return {
    trialCount: trials.length,
    durationMs: sum(trials.map(trialTimer(job))),
    contentBytes: whole.contentBytes,
    resultBytes: Math.round(
      REPORT_BYTES + ((whole.resultBytes - REPORT_BYTES) * trials.length) / Math.max(1, whole.trialCount),
    ),
  };
}

function estimateWhole(job: Job): Estimate {
  const { study, plan, catalog } = job;
  const roundMs = sum(plan.cells.map((cell) => estimateTrialMs(job, cell)));
  const extraRounds = extraPurposesOf(study).length * (study.extraRounds ?? 1);
  const extraCount = plan.cells.length * extraRounds;
  const rounds =
    Math.min(study.rounds, Math.ceil(((study.maxTimeS ?? Infinity) * 1000) / roundMs)) + extraRounds;
  const trialCount = plan.cells.length * rounds;
  return {
    trialCount,
    durationMs: roundMs * rounds + extraCount * EXTRA_TRIAL_MS,
    contentBytes: catalog.workload.contentBytes(plan.cells.map(({ settings }) => settings)),
    resultBytes:
      REPORT_BYTES +
      extraCount * EXTRA_TRIAL_BYTES +
      capturesBytes(job) * (study.extraRounds ?? 1) +
      rounds *
        sum(
          plan.cells.map(
            ({ settings }) => BYTES_PER_TRIAL + (catalog.workload.evidenceBytes?.(settings) ?? 0),
          ),
        ),
  };
}

function leftoverBytes(): number {
  const folder = cachePath("content");
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  const files = names.map((name) => statSync(join(folder, name), { throwIfNoEntry: false }));
  // Removing a hard link frees nothing.
  return sum(files.map((file) => (file?.nlink === 1 ? file.size : 0)));
}

export function requireDisk({ contentBytes, resultBytes }: Estimate, runDir: string): void {
  const device = (path: string): number => statSync(nearestExisting(path)).dev;
  const sharedBytes = device(runDir) === device(cacheHome()) ? resultBytes : 0;
  const needs = [
    {
      path: runDir,
      bytes: resultBytes,
      what: "its results",
      cure: "Use fewer trials, or an --out on a larger disk.",
    },
    {
      path: cacheHome(),
      // What a killed run left is removed before anything is written.
      bytes: contentBytes + sharedBytes - leftoverBytes(),
      what: "the content that it serves",
      cure: "Ask for less content, or set QUICGAP_HOME to a folder on a larger disk.",
    },
  ];
  for (const { path, bytes, what, cure } of needs) {
    const freeBytes = freeDiskBytes(path);
    if (bytes <= freeBytes) continue;
    throw new InputError(
      `the study needs ${roughBytes(bytes)} of disk for ${what}, and "${path}" has ${roughBytes(freeBytes)} free`,
      cure,
    );
  }
}
