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
import { traceRecords } from "../harness/run/trace-copies.js";
import { progressOf } from "../harness/stats/next-block.js";
import { shellWord } from "../harness/study/restate.js";
import { describeSize, printDryRun } from "./dry-run.js";
import { watchForInterruption } from "./interruption.js";
import { defaultRunDir, shownPath, userPath } from "./paths.js";
import type { StudyCommandFlags } from "./study-flags.js";
import { terminalProgress } from "./terminal-progress.js";
import { traceReadings } from "./trace-readings.js";

async function finish(job: Job, runDir: string, json: boolean | undefined): Promise<void> {
  // Its chart library takes a second to load, which bad input should not wait for.
  const { conclude } = await import("./conclusion.js");
  const { gate, trials } = await conclude(job, runDir, readRun(runDir), json);
  process.exitCode = gate?.tripped ? EXIT.gateTripped : trials.failed > 0 ? EXIT.trialFailed : EXIT.done;
}

/** Whatever cuts a run short, the user learns that it can be resumed. */
async function measureAndFinish(
  job: Job,
  runDir: string,
  begun: Run | undefined,
  json: boolean | undefined,
  stop: AbortSignal,
): Promise<void> {
  try {
    await execute(job, runDir, begun, terminalProgress, stop);
    await finish(job, runDir, json);
  } catch (thrown) {
    const first = thrown instanceof Error && "suppressed" in thrown ? thrown.suppressed : thrown;
    const error =
      first instanceof ExplainedError ? first : new MachineError(`the run broke off: ${messageOf(first)}`);
    if (error.exitStatus !== EXIT.badInput && existsSync(join(runDir, RUN_FILES.header))) {
      error.hints.push(
        `Every finished trial is kept. To go on: quicgap resume ${shellWord(shownPath(runDir))}`,
      );
    }
    throw error;
  }
}

function sayBeforehand(job: Job): void {
  for (const line of traceReadings(traceRecords(job.plan))) terminalProgress.say(line);
  for (const warning of forewarnings(job)) terminalProgress.say(`warning: ${warning}`);
}

/** `name` goes into the default folder's name. */
export async function startRun(job: Job, name: string, flags: StudyCommandFlags): Promise<void> {
  const chooseFolder = (): string => {
    const runDir = flags.out === undefined ? defaultRunDir(name) : userPath(flags.out);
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
  const isOver = ({ trials }: Run): boolean =>
    progressOf(job.study, job.plan, job.schema, trials).pending === 0;
  if (isOver(readRun(runDir))) return finish(job, runDir, json);

  requireInputs(job);
  sayBeforehand(job);
  const stop = watchForInterruption();
  using _machine = await claimMachine(terminalProgress, stop);
  // Read again, since the run that this one waited for may have been this very one.
  const run = readRun(runDir);
  await (isOver(run) ? finish(job, runDir, json) : measureAndFinish(job, runDir, run, json, stop));
}
