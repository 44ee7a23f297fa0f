import { existsSync } from "node:fs";
import { join } from "node:path";
import { EXIT, InputError } from "../../harness/errors.js";
import { counted } from "../../harness/report/prose.js";
import { groupBy } from "../../harness/report/selection.js";
import { evidencePath } from "../../harness/results/evidence.js";
import { RUN_FILES } from "../../harness/results/files.js";
import { readIfPresent, readRun, requireFreshFolder } from "../../harness/results/folder.js";
import { endsTorn } from "../../harness/results/trial-log.js";
import { storedJob } from "../../harness/run/stored-job.js";
import { mergeRuns, requireMergeable, type Source } from "../../harness/shards/merge.js";
import { writeMerged } from "../../harness/shards/merged-folder.js";
import type { Summary } from "../../harness/stats/summary.js";
import { isSuite } from "../../harness/suite/folder.js";
import { commonHeader, writeMergedSuite } from "../../harness/suite/merge.js";
import { catalogOfRun } from "../catalog.js";
import type { MergeFlags } from "../cluster-program.js";
import { conclude } from "../conclusion.js";
import { exitStatusOf } from "../measuring.js";
import { shownPath, userPath } from "../paths.js";
import { openSuite, printSuite, publishSuite } from "../suites.js";
import { terminalProgress } from "../terminal-progress.js";

function warn(text: string): void {
  terminalProgress.say(`warning: ${text}`);
}

function readSources(dirs: readonly string[]): [Source, ...Source[]] {
  const sources = dirs.map((dir) => ({ ...readRun(dir), dir, name: shownPath(dir) }));
  requireMergeable(sources);
  return sources as [Source, ...Source[]];
}

function mergeInto(out: string, sources: [Source, ...Source[]]): void {
  for (const { dir, name } of sources) {
    if (endsTorn(readIfPresent(join(dir, RUN_FILES.trials)) ?? Buffer.alloc(0)))
      warn(`the last line of ${join(name, RUN_FILES.trials)} is torn, and its trial is left out`);
  }
  const [{ dir, header }] = sources;
  const merged = mergeRuns(sources, storedJob(dir, header, catalogOfRun(header)));
  if (merged.repeatedCount > 0)
    warn(
      `${counted(merged.repeatedCount, "trial")} that ran more than once ${merged.repeatedCount === 1 ? "is" : "are"} left out; each block comes from one execution`,
    );
  for (const path of writeMerged(out, merged, sources))
    warn(`${path} did not come along. To resume the run, put the original there in ${shownPath(out)}.`);
  const bare = [...merged.origins].filter(([id]) => !existsSync(evidencePath(out, id)));
  for (const [name, own] of groupBy(bare, ([, [first]]) => first?.name))
    warn(
      `${name} lacks the evidence of ${counted(own.length, "trial")} in ${RUN_FILES.raw}/. The figures are kept.`,
    );
}

/** A script must not take a part of a study for the whole. */
function statusOf(summaries: readonly Pick<Summary, "gate" | "trials">[], pending: number): number {
  return exitStatusOf(summaries) || (pending > 0 ? EXIT.trialFailed : EXIT.done);
}

async function mergeSuites(dirs: readonly string[], out: string, json: boolean | undefined): Promise<void> {
  const header = commonHeader(dirs.map((dir) => ({ dir, name: shownPath(dir) })));
  // All are checked before any is written.
  const members = header.studies.map(({ name }) => {
    requireFreshFolder(join(out, name));
    return { name, sources: readSources(dirs.map((dir) => join(dir, name))) };
  });
  for (const { name, sources } of members) mergeInto(join(out, name), sources);
  writeMergedSuite(out, header, dirs);
  const summary = await publishSuite(openSuite(out));
  printSuite(out, summary, json);
  process.exitCode = statusOf(summary.studies, summary.trials.pending);
}

export async function mergeCommand(typed: readonly string[], flags: MergeFlags): Promise<void> {
  const dirs = [...new Set(typed.map(userPath))];
  const out = userPath(flags.out);
  requireFreshFolder(out);
  if (dirs.every(isSuite)) return mergeSuites(dirs, out, flags.json);
  const [suite, other] = [dirs.find(isSuite), dirs.find((dir) => !isSuite(dir))];
  if (suite && other) throw new InputError(`${shownPath(suite)} is a suite, and ${shownPath(other)} is not`);

  mergeInto(out, readSources(dirs));
  const run = readRun(out);
  const summary = await conclude(storedJob(out, run.header, catalogOfRun(run.header)), out, run, flags.json);
  process.exitCode = statusOf([summary], summary.trials.pending);
}
