import { hostname } from "node:os";
import { InputError, MachineError } from "../errors.js";
import { isOnPath } from "../machine/host-packages.js";
import { lastWordsOf, outputOf, spawnLocal } from "../process.js";
import { quoted } from "../study/quoted.js";
import { MERGE_SCRIPT, SHARD_SCRIPT } from "./scripts.js";

/** With these a shard would not be alone on a node, or its merge would not find it. */
const RESERVED = [
  ...["array", "chdir", "error", "exclusive", "help", "nodes", "open-mode", "output", "oversubscribe"],
  ...["quiet", "test-only", "usage", "version", "wait", "wrap"],
];

/** "partition=long" or "--partition=long", as sbatch takes it. */
export function sbatchOption(text: string): string {
  const [, name, value = ""] = /^(?:--)?([a-z][a-z-]+)(=[^\0]*)?$/.exec(text) ?? [];
  if (name === undefined) {
    throw new InputError(
      `--sbatch: ${quoted(text)} is not NAME or NAME=VALUE`,
      "Give one of sbatch's long options each time: --sbatch partition=long --sbatch account=lab.",
    );
  }
  // sbatch takes the start of a name for the whole.
  const reserved = RESERVED.find((each) => each.startsWith(name));
  if (reserved !== undefined)
    throw new InputError(
      `--sbatch: quicgap's jobs depend on how --${reserved} is set, so it cannot be given`,
    );
  return `--${name}${value}`;
}

export function requireSbatch(): void {
  if (isOnPath("sbatch")) return;
  throw new MachineError(
    `${hostname()} has no sbatch on its PATH`,
    "Submit from a login node of the cluster. Without Slurm, run --shard I/N on each machine, and then `quicgap merge`.",
  );
}

interface Submitted {
  readonly id: string;
  /** Where Slurm has several. */
  readonly cluster?: string;
}

/** In `folder`, which is then the job's own, and where its log goes. */
async function sbatch(what: string, folder: string, words: readonly string[]): Promise<Submitted> {
  // These would outrank the script's options.
  const overruling = /^SBATCH_(ARRAY_INX|ERROR|EXCLUSIVE|NO_REQUEUE|OPEN_MODE|OUTPUT|WAIT)$/;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !overruling.test(name)));
  await using started = spawnLocal(["sbatch", "--parsable", ...words], { cwd: folder, env });
  const output = await outputOf("sbatch", started).catch(() => "");
  const [, id, cluster] = /^(\d+)(?:;(\S+))?$/m.exec(output) ?? [];
  if (id !== undefined) return { id, cluster };
  throw new MachineError(
    `sbatch on ${hostname()} did not submit ${what}: ${lastWordsOf(started.log()) || "it printed no job id"}`,
    "--sbatch passes what the cluster asks for, as in --sbatch partition=NAME --sbatch account=NAME --sbatch time=MINUTES.",
  );
}

export async function submitShards(folder: string, options: readonly string[]): Promise<Submitted> {
  return sbatch("the shards", folder, [...options, SHARD_SCRIPT]);
}

/** It runs however the shards end. If it is refused, they are cancelled. */
export async function submitMerge(
  folder: string,
  options: readonly string[],
  { id, cluster }: Submitted,
): Promise<Submitted> {
  try {
    return await sbatch("the merge", folder, [...options, `--dependency=afterany:${id}`, MERGE_SCRIPT]);
  } catch (error) {
    await using scancel = spawnLocal(["scancel", ...(cluster ? [`--clusters=${cluster}`] : []), id]);
    const isCancelled = (await scancel.exited) === 0;
    if (error instanceof MachineError)
      error.hints.push(
        isCancelled ? `The shards, job ${id}, are cancelled.` : `End the shards: scancel ${id}`,
      );
    throw error;
  }
}
