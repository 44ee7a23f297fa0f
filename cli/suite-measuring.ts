import { join } from "node:path";
import { claimMachine } from "../harness/machine/prepare.js";
import { requireFreshFolder } from "../harness/results/folder.js";
import { requireDisk } from "../harness/run/estimate.js";
import { execute } from "../harness/run/execute.js";
import { requireInputs } from "../harness/run/input-links.js";
import { type Job, jobOf } from "../harness/run/job.js";
import { dealtTo } from "../harness/shards/deal.js";
import { parseShard, requireShardable } from "../harness/shards/shard.js";
import { beginSuite, type PlannedEntry } from "../harness/suite/begin.js";
import { calibrationMs, dueTests, finishCalibration, ownCalibration } from "../harness/suite/calibration.js";
import { readCalibration, readSuiteHeader, SUITE_FILES } from "../harness/suite/folder.js";
import type { Suite } from "../harness/suite/from-file.js";
import type { Venue } from "../harness/trial/venue.js";
import { catalogFor } from "./catalog.js";
import { watchForInterruption } from "./interruption.js";
import { exitStatusOf, isOver, resumably, sayBeforehand } from "./measuring.js";
import { printResult } from "./output.js";
import { defaultRunDir, userPath } from "./paths.js";
import type { StudyCommandFlags } from "./study-flags.js";
import { describeSuiteSize, sizeOfSuite } from "./suite-dry-run.js";
import { terminalProgress } from "./terminal-progress.js";

// Its chart library takes a second to load, which bad input should not wait for.
const suites = () => import("./suites.js");

async function finish(dir: string, json: boolean | undefined): Promise<void> {
  const { openSuite, printSuite, publishSuite } = await suites();
  const summary = await publishSuite(openSuite(dir));
  printSuite(dir, summary, json);
  process.exitCode = exitStatusOf(summary.studies);
}

/** Runs what is left of a suite that has begun. The machine is claimed. */
async function measure(dir: string, stop: AbortSignal): Promise<void> {
  const { openMember } = await suites();
  const header = readSuiteHeader(dir);
  const { studies } = header;
  const calibrate = ownCalibration(header);
  if (calibrate) await finishCalibration(dir, calibrate, terminalProgress, stop);
  for (const [index, entry] of studies.entries()) {
    const { job, dir: runDir, run } = openMember(dir, entry);
    if (isOver(job, run)) continue;
    terminalProgress.say(`study ${index + 1} of ${studies.length}: ${entry.name}`);
    requireInputs(job);
    sayBeforehand(job);
    await execute(job, runDir, run, terminalProgress, stop);
  }
}

export interface PlannedSuite {
  readonly suite: Suite;
  readonly entries: readonly PlannedEntry[];
}

export function planSuite(asked: Suite, venue: Venue | undefined): PlannedSuite {
  // The calibration is of the link between this machine's namespaces.
  const suite = venue ? { ...asked, calibrate: undefined } : asked;
  const entries = suite.entries.map((entry) => ({
    ...entry,
    job: jobOf(entry.checked, catalogFor(entry.checked.workload, venue)),
  }));
  return { suite, entries };
}

/** The studies are dealt together, so that it is the whole suite's time that is even. */
function shardOf({ suite, entries }: PlannedSuite, text: string): PlannedSuite {
  const shard = parseShard(text);
  for (const { name, job } of entries) requireShardable(job.study, `the study ${name}`);
  const jobs = dealtTo(
    shard,
    entries.map(({ job }) => job),
    calibrationMs(suite.calibrate),
  );
  return {
    suite: { ...suite, shard },
    entries: entries.map((entry, index) => ({ ...entry, job: jobs[index] as Job })),
  };
}

export async function startSuite(asked: Suite, flags: StudyCommandFlags, venue?: Venue): Promise<void> {
  const whole = planSuite(asked, venue);
  const { suite, entries } = flags.shard === undefined ? whole : shardOf(whole, flags.shard);
  const chooseFolder = (): string => {
    const dir = flags.out === undefined ? defaultRunDir(suite.name, suite.shard) : userPath(flags.out);
    for (const folder of [dir, ...entries.map(({ name }) => join(dir, name))]) requireFreshFolder(folder);
    return dir;
  };
  const size = sizeOfSuite(suite, entries);
  requireDisk(size, chooseFolder());
  if (flags.dryRun) return printResult(flags.json, size, () => describeSuiteSize(suite, size));

  terminalProgress.say(describeSuiteSize(suite, size));
  const stop = watchForInterruption();
  using _machine = await claimMachine(terminalProgress, stop);
  // Chosen again, since the run that this one waited for may have taken it.
  const dir = chooseFolder();
  await resumably(dir, SUITE_FILES.header, async () => {
    await beginSuite(suite, entries, dir, terminalProgress, stop);
    await measure(dir, stop);
    await finish(dir, flags.json);
  });
}

export async function resumeSuite(dir: string, json: boolean | undefined): Promise<void> {
  const { header, members } = (await suites()).openSuite(dir);
  const isCalibrated = dueTests(ownCalibration(header), readCalibration(dir)).length === 0;
  if (isCalibrated && members.every(({ job, run }) => isOver(job, run))) return finish(dir, json);

  const stop = watchForInterruption();
  using _machine = await claimMachine(terminalProgress, stop);
  await resumably(dir, SUITE_FILES.header, async () => {
    await measure(dir, stop);
    await finish(dir, json);
  });
}
