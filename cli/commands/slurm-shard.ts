import { existsSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { ExplainedError } from "../../harness/errors.js";
import { RUN_FILES } from "../../harness/results/files.js";
import { jobOf } from "../../harness/run/job.js";
import { parseShard, type Shard, shardName } from "../../harness/shards/shard.js";
import {
  frozenStudyPath,
  readSubmission,
  type Submission,
  shardFolder,
} from "../../harness/slurm/submission.js";
import { studyFromFile } from "../../harness/study/from-file.js";
import type { Study } from "../../harness/study/study.js";
import { isSuite } from "../../harness/suite/folder.js";
import { catalogFor, schemasAt } from "../catalog.js";
import { venueOf } from "../ends.js";
import { startRun } from "../measuring.js";
import { userPath } from "../paths.js";
import { startSuite } from "../suite-measuring.js";
import { resumeCommand } from "./resume.js";

export function hasBegun(dir: string): boolean {
  return isSuite(dir) || existsSync(join(dir, RUN_FILES.header));
}

async function runShard(runDir: string, { ends, suite }: Submission, { index, count }: Shard): Promise<void> {
  const out = shardFolder(runDir, index);
  if (hasBegun(out)) return resumeCommand(out, {});
  // An attempt that ended before its header was written has run no trial.
  rmSync(out, { recursive: true, force: true });
  const venue = venueOf(ends);
  const flags = { out, shard: `${index}/${count}` };
  const frozen = (place: number): Study =>
    studyFromFile(frozenStudyPath(runDir, place), schemasAt(venue), { options: {}, set: [] });
  if (suite) {
    const entries = suite.studies.map((entry, place) => ({ ...entry, checked: frozen(place) }));
    return startSuite({ ...suite, entries }, flags, venue);
  }
  const study = frozen(0);
  return startRun(jobOf(study, catalogFor(study.workload, venue)), study.workload, flags);
}

/** Starts a submission's shard or, after a requeue, resumes it. */
export async function slurmShardCommand(dir: string, index: string): Promise<void> {
  const runDir = userPath(dir);
  const submission = readSubmission(runDir);
  const shard = parseShard(`${index}/${submission.shardCount}`);
  try {
    await runShard(runDir, submission, shard);
  } catch (error) {
    if (error instanceof ExplainedError)
      error.message = `${shardName(shard)} on ${hostname()}: ${error.message}`;
    throw error;
  }
}
