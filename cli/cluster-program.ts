import { type Command, Option } from "commander";
import { addHeaderFlag, type HeaderFlag, withHeaders } from "./header-flag.js";
import type { JsonFlag } from "./program.js";

export interface SlurmFlags extends HeaderFlag {
  readonly slurm?: string;
  readonly sbatch?: readonly string[];
}

export interface MergeFlags extends JsonFlag {
  readonly out: string;
}

export function addClusterCommands(program: Command, study: Command, jsonHelp: string): void {
  study
    .optionsGroup("On a cluster:")
    .addOption(
      new Option("--slurm <n>", "submit n shards to Slurm, a node each, and their merge").conflicts("shard"),
    )
    .option(
      "--sbatch <option>",
      "an option for sbatch, as in --sbatch partition=long; may repeat",
      (one: string, all: string[] = []) => [...all, one],
    );

  program
    .command("merge")
    .description("join the shards of a study or a suite into one run")
    .argument("<dirs...>")
    .requiredOption("--out <dir>", "the merged run's folder")
    .option("--json", jsonHelp)
    .action(async (dirs: string[], flags: MergeFlags) =>
      (await import("./commands/merge.js")).mergeCommand(dirs, flags),
    );

  // What the scripts of --slurm call.
  addHeaderFlag(program.command("slurm-shard", { hidden: true }))
    .argument("<dir>")
    .argument("<index>")
    .action(async (dir: string, index: string, flags: HeaderFlag) => {
      withHeaders(flags);
      await (await import("./commands/slurm-shard.js")).slurmShardCommand(dir, index);
    });
  program
    .command("slurm-merge", { hidden: true })
    .argument("<dir>")
    .action(async (dir: string) => (await import("./commands/slurm-merge.js")).slurmMergeCommand(dir));
}
