import { existsSync } from "node:fs";
import { join } from "node:path";
import { EXIT, ExplainedError, MachineError, messageOf } from "../harness/errors.js";
import { claimMachine } from "../harness/machine/prepare.js";
import { RUN_FILES } from "../harness/results/files.js";
import { readRun, requireFreshFolder } from "../harness/results/folder.js";
import type { Run } from "../harness/results/run.js";
import { estimate, requireDisk } from "../harness/run/estimate.js";
import { execute } from "../harness/run/execute.js";
import { forewarnings } from "../harness/run/forewarnings.js";
import { requireInputs } from "../harness/run/input-links.js";
import type { Job } from "../harness/run/job.js";
import { pendingCountOf } from "../harness/run/planner.js";
import { traceRecords } from "../harness/run/trace-copies.js";
import { dealtTo } from "../harness/shards/deal.js";
import { parseShard, requireShardable } from "../harness/shards/shard.js";
import type { Summary } from "../harness/stats/summary.js";
import { shellWord } from "../harness/study/restate.js";
import { describeSize, printDryRun } from "./dry-run.js";
import { watchForInterruption } from "./interruption.js";
import { defaultRunDir, shownPath, userPath } from "./paths.js";
import type { StudyCommandFlags } from "./study-flags.js";
import { terminalProgress } from "./terminal-progress.js";
import { traceReadings } from "./trace-readings.js";

export function exitStatusOf(summaries: readonly Pick<Summary, "gate" | "trials">[]): number {
  if (summaries.some(({ gate }) => gate?.tripped)) return EXIT.gateTripped;
  return summaries.some(({ trials }) => trials.failed > 0) ? EXIT.trialFailed : EXIT.done;
}

async function finish(job: Job, runDir: string, json: boolean | undefined): Promise<void> {
  // Its chart library takes a second to load, which bad input should not wait for.
  const { conclude } = await import("./conclusion.js");
  process.exitCode = exitStatusOf([await conclude(job, runDir, readRun(runDir), json)]);
}

/** Whatever cuts the work short, the user learns that it can be resumed once the file `header` is there. */
export async function resumably(runDir: string, header: string, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (thrown) {
    const first = thrown instanceof Error && "suppressed" in thrown ? thrown.suppressed : thrown;
    const error =
      first instanceof ExplainedError ? first : new MachineError(`the run broke off: ${messageOf(first)}`);
    if (error.exitStatus !== EXIT.badInput && existsSync(join(runDir, header))) {
      error.hints.push(
        `Every finished trial is kept. To go on: quicgap resume ${shellWord(shownPath(runDir))}`,
      );
    }
    throw error;
  }
}

function measureAndFinish(
  job: Job,
  runDir: string,
  begun: Run | undefined,
  json: boolean | undefined,
  stop: AbortSignal,
): Promise<void> {
  return resumably(runDir, RUN_FILES.header, async () => {
    await execute(job, runDir, begun, terminalProgress, stop);
    await finish(job, runDir, json);
  });
}

export function isOver(job: Job, { trials }: Run): boolean {
  return pendingCountOf(job, trials) === 0;
}

export function sayBeforehand(job: Job): void {
  for (const line of traceReadings(traceRecords(job.plan))) terminalProgress.say(line);
  for (const warning of forewarnings(job)) terminalProgress.say(`warning: ${warning}`);
}

function shardOf(job: Job, text: string): Job {
  const shard = parseShard(text);
  requireShardable(job.study);
  return dealtTo(shard, [job])[0] as Job;
}

/** `name` goes into the default folder's name. */
export async function startRun(whole: Job, name: string, flags: StudyCommandFlags): Promise<void> {
  const job = flags.shard === undefined ? whole : shardOf(whole, flags.shard);
  const chooseFolder = (): string => {
    const runDir = flags.out === undefined ? defaultRunDir(name, job.share) : userPath(flags.out);
    requireFreshFolder(runDir);
    return runDir;
  };
  const size = estimate(job);
  requireDisk(size, chooseFolder());
  sayBeforehand(job);
  if (flags.dryRun) return printDryRun(job, size, flags.json);

  terminalProgress.say(describeSize(job, size));
  const stop = watchForInterruption();
  using _machine = await claimMachine(terminalProgress, stop);
  // Chosen again, since the run that this one waited for may have taken it.
  await measureAndFinish(job, chooseFolder(), undefined, flags.json, stop);
}

export async function resumeRun(job: Job, runDir: string, json: boolean | undefined): Promise<void> {
  if (isOver(job, readRun(runDir))) return finish(job, runDir, json);

  requireInputs(job);
  sayBeforehand(job);
  const stop = watchForInterruption();
  using _machine = await claimMachine(terminalProgress, stop);
  // Read again, since the run that this one waited for may have been this very one.
  const run = readRun(runDir);
  await (isOver(job, run) ? finish(job, runDir, json) : measureAndFinish(job, runDir, run, json, stop));
}
