import { describeExit, type Process, spawnLocal } from "../../process.js";
import { unlessAborted } from "../../waiting.js";

/** Runs tar while `flow` feeds or drains it. Unlike Node's, it keeps the nanoseconds that fontconfig's cache depends on. */
export async function withTar(
  flags: readonly string[],
  flow: (tar: Process) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  await using tar = spawnLocal(["tar", "--file=-", ...flags], { env: { ...process.env, TAR_OPTIONS: "" } });
  const ended = tar.exited.then((status) => {
    if (status !== 0) throw new Error(describeExit("tar", status, tar.log()));
  });
  await unlessAborted(Promise.all([flow(tar), ended]), signal);
}
