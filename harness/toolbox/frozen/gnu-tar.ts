import { describeExit, type Process, spawnLocal } from "../../process.js";
import { unlessAborted } from "../../waiting.js";

/** Also for a file that only got another hard link, from a node that builds in the same cache. Callers compare fingerprints. */
const FILE_CHANGED = 1;

/** Runs tar while `flow` feeds or drains it. Unlike Node's, it keeps the nanoseconds that fontconfig's cache depends on. */
export async function withTar(
  flags: readonly string[],
  flow: (tar: Process) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  await using tar = spawnLocal(["tar", "--file=-", ...flags], { env: { ...process.env, TAR_OPTIONS: "" } });
  const ended = tar.exited.then((status) => {
    if (status > FILE_CHANGED) throw new Error(describeExit("tar", status, tar.log()));
  });
  await unlessAborted(Promise.all([flow(tar), ended]), signal);
}
