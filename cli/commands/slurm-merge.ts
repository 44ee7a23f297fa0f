import { join } from "node:path";
import { MachineError } from "../../harness/errors.js";
import { printable } from "../../harness/report/plain-text.js";
import { readIfPresent, readRun } from "../../harness/results/folder.js";
import { pendingOf, type Shard, shardName } from "../../harness/shards/shard.js";
import { lastAttemptIn, SHARD_SCRIPT, shardLog } from "../../harness/slurm/scripts.js";
import { readSubmission, shardFolder, slurmPath } from "../../harness/slurm/submission.js";
import { shellWord } from "../../harness/study/restate.js";
import { isSuite, readSuiteHeader } from "../../harness/suite/folder.js";
import { userPath } from "../paths.js";
import { terminalProgress } from "../terminal-progress.js";
import { mergeCommand } from "./merge.js";
import { hasBegun } from "./slurm-shard.js";

function isFinished(dir: string): boolean {
  if (isSuite(dir)) return readSuiteHeader(dir).studies.every(({ name }) => isFinished(join(dir, name)));
  if (!hasBegun(dir)) return false;
  const { header, trials } = readRun(dir);
  return header.share !== undefined && pendingOf(header.share, trials) === 0;
}

/** The host and the cause, from the job's log. */
function troubleOf(runDir: string, shard: Shard): string {
  const log = readIfPresent(slurmPath(runDir, shardLog(shard.index)));
  if (log === undefined)
    return `${shardName(shard)} left no log: it was cancelled before it began, or its node cannot write to ${runDir}`;
  const { host = "an unknown node", cause } = lastAttemptIn(log.toString("utf8"));
  const lines = cause.map((line) => `\n  | ${printable(line)}`).join("");
  return `${shardName(shard)} did not finish on ${host}. From ${shardLog(shard.index)}:${lines}`;
}

/** Merges whatever a submission's shards have left, and says what became of the others. */
export async function slurmMergeCommand(dir: string): Promise<void> {
  const runDir = userPath(dir);
  const { shardCount: count } = readSubmission(runDir);
  const indexes = Array.from({ length: count }, (_, place) => place + 1);
  const unfinished = indexes.filter((index) => !isFinished(shardFolder(runDir, index)));
  for (const index of unfinished) terminalProgress.say(`warning: ${troubleOf(runDir, { index, count })}`);
  if (unfinished.length > 0) {
    terminalProgress.say(
      `To go on: cd ${shellWord(slurmPath(runDir))} && sbatch --array=${unfinished.join()} ${SHARD_SCRIPT}, with the options of --sbatch.\nAfter that, there: quicgap merge shard-*/ --out DIR`,
    );
  }
  const begun = indexes.map((index) => shardFolder(runDir, index)).filter(hasBegun);
  if (begun.length === 0) throw new MachineError("no shard began, so there is nothing to merge");
  await mergeCommand(begun, { out: runDir });
}
