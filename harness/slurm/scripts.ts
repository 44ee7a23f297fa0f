import { shellWord } from "../study/restate.js";

/** A transfer may fall well short of its link's rate, which the estimate assumes. */
const SLOWNESS = 3;
/** For the content, the lab and the report. */
const SPARE_MINUTES = 30;
const BUILD_MINUTES = 60;
const MERGE_MINUTES = 60;
const HOST_MARK = "quicgap: on ";

export const SHARD_SCRIPT = "shard.sh";
export const MERGE_SCRIPT = "merge.sh";
export const MERGE_LOG = "merge.log";

export function shardLog(index: number | "%a"): string {
  return `shard-${index}.log`;
}

export function timeLimitMinutes(longestShardMs: number, mustBuild: boolean): number {
  return Math.ceil((SLOWNESS * longestShardMs) / 60_000) + SPARE_MINUTES + (mustBuild ? BUILD_MINUTES : 0);
}

export interface Launch {
  /** Starts quicgap. */
  readonly argv: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly runDir: string;
}

/** sbatch reads options up to the first command, so all text of the user's comes after that. */
function script(options: readonly string[], { argv, env }: Launch, words: string): string {
  return [
    "#!/bin/sh",
    ...options.map((option) => `#SBATCH ${option}`),
    `echo "${HOST_MARK}$(uname -n)"`,
    ...Object.entries(env).map(([name, value]) => `export ${name}=${shellWord(value)}`),
    `exec ${argv.map(shellWord).join(" ")} ${words}`,
    "",
  ].join("\n");
}

export function shardScript(launch: Launch, count: number, minutes: number, more: readonly string[]): string {
  const options = [
    "--job-name=quicgap",
    `--array=1-${count}`,
    ...["--nodes=1", "--exclusive", "--mem=0"],
    `--time=${minutes}`,
    ...["--requeue", "--open-mode=append", `--output=${shardLog("%a")}`],
  ];
  const words = ["slurm-shard", ...more, launch.runDir].map(shellWord).join(" ");
  return script(options, launch, `${words} "$SLURM_ARRAY_TASK_ID"`);
}

export function mergeScript(launch: Launch): string {
  const options = [
    "--job-name=quicgap-merge",
    "--nodes=1",
    `--time=${MERGE_MINUTES}`,
    ...["--no-requeue", `--output=${MERGE_LOG}`],
  ];
  return script(options, launch, `slurm-merge ${shellWord(launch.runDir)}`);
}

/** From a job's log: where its last attempt ran, and the error that ended it or else its last words. */
export function lastAttemptIn(log: string): { host?: string; cause: string[] } {
  const all = log.split("\n").filter((line) => line.trim() !== "");
  const start = all.findLastIndex((line) => line.startsWith(HOST_MARK));
  const lines = all.slice(start + 1);
  const error = lines.findLastIndex((line) => line.startsWith("error: "));
  const isOver = error >= 0 && !lines.slice(error).some((line) => line.startsWith("trial "));
  const ofSlurm = lines.filter((line) => /\*\*\* JOB \d+ /.test(line));
  return {
    host: all[start]?.slice(HOST_MARK.length),
    cause: [...new Set([...ofSlurm, ...lines.slice(isOver ? error : -1)])],
  };
}
