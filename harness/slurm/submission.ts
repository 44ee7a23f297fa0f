import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { codeOf, InputError } from "../errors.js";
import { writeAtomically, writeFailure } from "../results/atomic-write.js";
import { RUN_FILES } from "../results/files.js";
import { placeFiles, readIfPresent } from "../results/folder.js";
import { parseVersioned } from "../results/format.js";
import { type Ends, FORMAT_VERSION } from "../results/run.js";
import { inputLinks, inputRecords } from "../run/input-links.js";
import type { Job } from "../run/job.js";
import { traceCopies } from "../run/trace-copies.js";
import { quoted } from "../study/quoted.js";
import { studyFileText } from "../study/restate.js";
import { suiteHeaderShape } from "../suite/folder.js";
import type { SuiteHeader } from "../suite/suite.js";

/** Within the folder that the merge goes to. No study of a suite can have this name. */
export const SLURM_FOLDER = "_slurm";
const SUBMISSION_FILE = "submission.json";

/** With the frozen studies beside it, all that a job needs to know. */
export interface Submission {
  readonly formatVersion: number;
  readonly shardCount: number;
  readonly ends?: Ends;
  /** Absent for a single study. */
  readonly suite?: SuiteHeader;
}

const shape: z.ZodType<Submission> = z.looseObject({
  formatVersion: z.int().positive(),
  shardCount: z.int().positive(),
  ends: z.record(z.string(), z.string()).optional(),
  suite: suiteHeaderShape.optional(),
});

export function slurmPath(runDir: string, ...names: string[]): string {
  return join(runDir, SLURM_FOLDER, ...names);
}

export function shardFolder(runDir: string, index: number): string {
  return slurmPath(runDir, `shard-${index}`);
}

function frozenFolder(runDir: string, place: number): string {
  return slurmPath(runDir, `study-${place + 1}`);
}

/** `place` counts a suite's studies from 0. */
export function frozenStudyPath(runDir: string, place: number): string {
  return join(frozenFolder(runDir, place), RUN_FILES.study);
}

function takenFolder(runDir: string): InputError {
  return new InputError(
    `"${runDir}" already holds a submission to Slurm`,
    "Choose another folder with --out.",
  );
}

export function requireSubmittable(runDir: string): void {
  if (existsSync(slurmPath(runDir))) throw takenFolder(runDir);
  if (!/[%\\]/.test(runDir)) return;
  throw new InputError(
    `Slurm cannot write its logs to ${quoted(runDir)}: it reads % and \\ in a path as a pattern`,
    "Choose another folder with --out.",
  );
}

/** Of several submissions that race for one folder, one succeeds. */
export function claimFolder(runDir: string): void {
  try {
    mkdirSync(runDir, { recursive: true });
    mkdirSync(slurmPath(runDir));
  } catch (error) {
    throw codeOf(error) === "EEXIST" ? takenFolder(runDir) : writeFailure(slurmPath(runDir), error);
  }
}

/** Keeps each study as a run's folder does, so that a job that starts days later runs what was submitted. */
export function writeSubmission(
  runDir: string,
  submission: Omit<Submission, "formatVersion">,
  jobs: readonly Job[],
): void {
  for (const [place, job] of jobs.entries()) {
    const files = new Map<string, Uint8Array | string>(traceCopies(job.study));
    files.set(RUN_FILES.study, studyFileText(job.study));
    const [unlinked] = placeFiles(frozenFolder(runDir, place), files, inputLinks(inputRecords(job)));
    if (unlinked !== undefined) {
      throw new InputError(
        `"${runDir}" cannot hold the symbolic link ${unlinked}, by which the jobs find that file`,
        "Choose a folder on another file system with --out.",
      );
    }
  }
  const text = JSON.stringify({ formatVersion: FORMAT_VERSION, ...submission }, null, 2);
  writeAtomically(slurmPath(runDir, SUBMISSION_FILE), `${text}\n`);
}

export function readSubmission(runDir: string): Submission {
  const path = slurmPath(runDir, SUBMISSION_FILE);
  const bytes = readIfPresent(path);
  if (bytes === undefined)
    throw new InputError(`there is no ${path}`, "--out has to be on a file system that every node has.");
  return parseVersioned(shape, bytes.toString("utf8"), path);
}
