import { existsSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../harness/errors.js";
import { packagePath } from "../harness/package-root.js";
import { counted } from "../harness/report/prose.js";
import { writeAtomically } from "../harness/results/atomic-write.js";
import { requireFreshFolder } from "../harness/results/folder.js";
import type { Ends } from "../harness/results/run.js";
import { roughDuration } from "../harness/rough.js";
import { estimate } from "../harness/run/estimate.js";
import type { Job } from "../harness/run/job.js";
import { deal } from "../harness/shards/deal.js";
import { parseShardCount, requireShardable } from "../harness/shards/shard.js";
import { requireSbatch, sbatchOption, submitMerge, submitShards } from "../harness/slurm/sbatch.js";
import {
  type Launch,
  MERGE_LOG,
  MERGE_SCRIPT,
  mergeScript,
  SHARD_SCRIPT,
  shardScript,
  timeLimitMinutes,
} from "../harness/slurm/scripts.js";
import { claimFolder, requireSubmittable, slurmPath, writeSubmission } from "../harness/slurm/submission.js";
import { shellWord } from "../harness/study/restate.js";
import { suiteHeaderOf } from "../harness/suite/begin.js";
import { calibrationMs } from "../harness/suite/calibration.js";
import type { SuiteHeader } from "../harness/suite/suite.js";
import { cacheHome } from "../harness/toolbox/cache.js";
import { sum } from "../harness/trial/reading.js";
import type { SlurmFlags } from "./cluster-program.js";
import { layersToBuild } from "./dry-run.js";
import { columns, printResult } from "./output.js";
import { defaultRunDir, shownPath, userPath } from "./paths.js";
import type { StudyCommandFlags } from "./study-flags.js";
import type { PlannedSuite } from "./suite-measuring.js";
import { terminalProgress } from "./terminal-progress.js";

type Flags = StudyCommandFlags & SlurmFlags;

function sizesOf(jobs: readonly Job[], count: number, firstMs: number) {
  const sizes = deal(jobs, count, firstMs).map((own, place) => {
    const estimates = own.map(estimate);
    return {
      trialCount: sum(estimates.map(({ trialCount }) => trialCount)),
      durationMs: sum(estimates.map(({ durationMs }) => durationMs)) + (place === 0 ? firstMs : 0),
    };
  });
  const busy = sizes.filter(({ durationMs }) => durationMs > 0).length;
  if (busy === count) return sizes;
  throw new InputError(
    `--slurm: there is work for ${counted(busy, "shard")} only, and the rest of the ${count} would hold a node for nothing`,
    "Ask for fewer shards, or more rounds.",
  );
}

function refuseSharedEnds(ends: Ends = {}): void {
  const end = ["sender", "receiver"].find((name) => ends[name]?.includes("://"));
  if (end === undefined) return;
  throw new InputError(
    `--slurm: every shard would use the same --${end}, and they would measure each other`,
    "Run --shard I/N once for each set of hosts.",
  );
}

/** A header's value is never stored, and a job's script is. */
function headerWords({ header = [] }: Flags): string[] {
  if (header.some((each) => !each.startsWith("@") || each === "@-"))
    throw new InputError("--slurm would have to store the value of --header", "Give it as --header @FILE.");
  return header.map((each) => `--header=@${userPath(each.slice(1))}`);
}

function launchOf(runDir: string): Launch {
  const argv = [process.execPath, packagePath("bin", "quicgap.js")];
  return { argv, env: process.env.QUICGAP_HOME ? { QUICGAP_HOME: cacheHome() } : {}, runDir };
}

async function submit(
  jobs: readonly Job[],
  name: string,
  countText: string,
  flags: Flags,
  suite?: SuiteHeader,
): Promise<void> {
  const shardCount = parseShardCount(countText, "--slurm");
  const options = (flags.sbatch ?? []).map(sbatchOption);
  const headers = headerWords(flags);
  const ends = jobs[0]?.catalog.venue?.ends;
  if (shardCount > 1) refuseSharedEnds(ends);
  const runDir = flags.out === undefined ? defaultRunDir(name) : userPath(flags.out);
  for (const { name } of [{ name: "" }, ...(suite?.studies ?? [])]) requireFreshFolder(join(runDir, name));
  const folder = slurmPath(runDir);
  requireSubmittable(runDir);

  const shards = sizesOf(jobs, shardCount, calibrationMs(suite?.calibrate));
  const { layersToBuild: missing } = layersToBuild(jobs);
  const minutes = timeLimitMinutes(
    Math.max(...shards.map(({ durationMs }) => durationMs)),
    missing.length > 0,
  );
  const script = shardScript(launchOf(runDir), shardCount, minutes, headers);
  const sizes = columns(
    shards.map(({ trialCount, durationMs }, place) => [
      `shard ${place + 1}`,
      counted(trialCount, "trial"),
      `about ${roughDuration(durationMs)}`,
    ]),
  );
  if (missing.length > 0) {
    terminalProgress.say(
      `warning: the toolbox lacks ${missing.join(", ")}, so each node has to build that, over the network. \`quicgap setup\` builds it beforehand.`,
    );
  }
  if (shardCount > 1 && jobs.some(({ catalog }) => catalog.isOutside)) {
    terminalProgress.say(
      "warning: shards that run at once share the server at --url and the path to it, and may slow each other. --slurm 1 runs the study on one node.",
    );
  }
  if (flags.dryRun) {
    const command = ["sbatch", ...options, SHARD_SCRIPT].map(shellWord).join(" ");
    return printResult(flags.json, { shards, options, script }, () => `${sizes}\n\n${command}\n\n${script}`);
  }

  requireSbatch();
  const isNew = !existsSync(runDir);
  claimFolder(runDir);
  const shardsJob = await (async () => {
    writeSubmission(runDir, { shardCount, ends, suite }, jobs);
    writeAtomically(join(folder, SHARD_SCRIPT), script);
    writeAtomically(join(folder, MERGE_SCRIPT), mergeScript(launchOf(runDir)));
    return submitShards(folder, options);
  })().catch((error) => {
    rmSync(folder, { recursive: true, force: true });
    if (isNew) rmdirSync(runDir);
    throw error;
  });
  const mergeJob = await submitMerge(folder, options, shardsJob);
  printResult(flags.json, { runDir, shards, shardsJob: shardsJob.id, mergeJob: mergeJob.id }, () =>
    [
      `Submitted ${counted(shardCount, "shard")} as job ${shardsJob.id}, and the merge as job ${mergeJob.id}.`,
      sizes,
      `The run will be in ${shownPath(runDir)}, and its result in ${shownPath(join(folder, MERGE_LOG))}.`,
    ].join("\n"),
  );
}

export function submitStudy(job: Job, name: string, count: string, flags: Flags): Promise<void> {
  requireShardable(job.study);
  return submit([job], name, count, flags);
}

export function submitSuite({ suite, entries }: PlannedSuite, count: string, flags: Flags): Promise<void> {
  for (const { name, job } of entries) requireShardable(job.study, `the study ${name}`);
  return submit(
    entries.map(({ job }) => job),
    suite.name,
    count,
    flags,
    suiteHeaderOf(suite),
  );
}
