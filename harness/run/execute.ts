import { rmSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../errors.js";
import { prepareMachine } from "../machine/prepare.js";
import type { Progress } from "../progress.js";
import { writeAtomically, writeFailure } from "../results/atomic-write.js";
import { RUN_FILES } from "../results/files.js";
import { createRun } from "../results/folder.js";
import { type Environment, FORMAT_VERSION, type Run } from "../results/run.js";
import { thisMachine } from "../shards/machines.js";
import { studyFileText } from "../study/restate.js";
import { cachePath, makeCacheFolder } from "../toolbox/cache.js";
import { discardAbandoned, keepInUse } from "../toolbox/leftovers.js";
import { programsOf } from "../trial/catalog.js";
import { requireTun } from "../tunnel/device.js";
import { isTunnelled } from "../tunnel/factors.js";
import { describeEnvironment, describeSetup } from "./describe.js";
import { enrol } from "./enrol.js";
import { inputLinks, inputRecords } from "./input-links.js";
import { type Job, layersOf } from "./job.js";
import { openLab } from "./open-lab.js";
import { plannerOf } from "./planner.js";
import { runBlocks } from "./runner.js";
import { unsupportedSettings } from "./stored-job.js";
import { traceCopies, traceRecords } from "./trace-copies.js";

/** Also what a killed run left behind. The caller has claimed the machine, so no other run uses it. */
export function discardContent(): void {
  rmSync(cachePath("content"), { recursive: true, force: true });
}

/** Writes all that a run's folder holds before its first trial. */
export function begin(
  job: Job,
  runDir: string,
  environment: Environment,
  progress?: Pick<Progress, "say">,
  /** It depends on the hosts of an open lab. */
  setup = describeSetup(job),
): Run {
  const { study } = job;
  const traces = traceRecords(job.plan);
  const inputs = inputRecords(job);
  const header = {
    formatVersion: FORMAT_VERSION,
    startedAt: new Date().toISOString(),
    study,
    seed: study.seed,
    environment,
    setup,
    ...(job.catalog.venue && { ends: job.catalog.venue.ends }),
    ...(traces.length > 0 && { traces }),
    ...(inputs.length > 0 && { inputs }),
    unsupported: unsupportedSettings(job),
    ...(job.share && { share: job.share, machines: [thisMachine(environment, job.catalog.venue?.ends)] }),
  };
  const unlinked = createRun(runDir, header, traceCopies(study), inputLinks(inputs));
  if (unlinked.length > 0) {
    progress?.say(
      `warning: the run's folder cannot hold symbolic links. To resume or repeat the run, put the originals at ${unlinked.join(", ")} in it.`,
    );
  }
  writeAtomically(join(runDir, RUN_FILES.study), studyFileText(study));
  return { header, trials: [] };
}

/** A warning for each way in which a resumed run's lab is not the one that it began in. */
export function changesSince(then: Environment, now: Environment): string[] {
  const facts = ({
    cpu,
    kernel,
    cores,
    fidelity,
    versions,
  }: Environment): Record<string, string | undefined> => ({
    CPU: cpu,
    kernel,
    "receiver's cores": cores.receiver?.join(","),
    fidelity,
    ...versions,
  });
  const before = facts(then);
  return Object.entries(facts(now))
    .filter(([name, value]) => before[name] !== value)
    .map(
      ([name, value]) =>
        `Resumed in another set-up: ${name} ${value}, where the run began with ${before[name] ?? "none"}.`,
    );
}

async function makeContent({ catalog, plan }: Job, progress: Progress, stop: AbortSignal): Promise<string> {
  discardContent();
  discardAbandoned();
  const folder = makeCacheFolder("content");
  try {
    await catalog.workload.makeContent(
      plan.cells.map(({ settings }) => settings),
      folder,
      progress,
      stop,
    );
  } catch (error) {
    throw codeOf(error) === undefined ? error : writeFailure(folder, error);
  }
  return folder;
}

/** Runs what is left of a study, in a new folder or after the trials of `begun`. The machine is claimed. */
export async function execute(
  job: Job,
  runDir: string,
  begun: Run | undefined,
  progress: Progress,
  stop: AbortSignal,
): Promise<void> {
  const { study, plan, catalog } = job;
  if (plan.cells.some(({ settings }) => isTunnelled(settings))) requireTun();
  catalog.venue?.check?.();
  await prepareMachine(layersOf(job), progress, stop);
  for (const { settings } of plan.cells)
    for (const program of Object.values(programsOf(catalog, settings))) await program.setUp?.(progress, stop);
  try {
    const contentFolder = await makeContent(job, progress, stop);
    using _inUse = keepInUse(contentFolder);
    await using lab = await openLab(job, { contentFolder, progress, stop });
    await catalog.workload.survey?.(
      plan.cells.map(({ settings }) => settings),
      lab,
      progress,
      stop,
    );
    const environment = await describeEnvironment(job, lab);
    for (const note of lab.fidelityNotes) progress.say(`reduced fidelity: ${note}`);
    stop.throwIfAborted();
    const { header, trials } = begun ?? begin(job, runDir, environment, progress);
    const machine = enrol(runDir, header, environment);
    const warnings = changesSince(header.environment, environment);
    for (const warning of warnings) progress.say(`warning: ${warning}`);
    await runBlocks(
      {
        job,
        stage: { catalog, lab, contentFolder, seed: study.seed },
        runDir,
        finished: trials,
        warnings,
        machine,
      },
      plannerOf(job),
      progress,
      stop,
    );
  } finally {
    discardContent();
  }
}
