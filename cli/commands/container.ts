import { type SpawnOptions, spawn } from "node:child_process";
import { constants } from "node:os";
import { MachineError, messageOf } from "../../harness/errors.js";
import { workingEngine } from "../../harness/machine/engine.js";
import { buildCommand, IMAGE_TAG, runCommand } from "../../harness/machine/engine-commands.js";
import { writeSettingFiles } from "../../harness/machine/setting-files.js";
import { hostNetwork } from "../../harness/toolbox/host-network.js";
import { watchForInterruption } from "../interruption.js";
import { userPath } from "../paths.js";
import { terminalProgress } from "../terminal-progress.js";

/** Both engines end with these when it is they that failed, and not the program in the container. */
const ENGINE_FAILURES = [125, 126, 127];

/** Gives its exit status. When quicgap is told to stop, it tells the program, and waits on. */
function attend(
  [program = "", ...args]: readonly string[],
  options: SpawnOptions,
  stop: AbortSignal,
): Promise<number> {
  stop.throwIfAborted();
  const child = spawn(program, args, { ...options, env: { DOCKER_BUILDKIT: "1", ...process.env } });
  stop.addEventListener("abort", () => child.kill(stop.reason.signal));
  return new Promise((resolve, reject) => {
    child.on("error", (error) =>
      reject(new MachineError(`${program} could not be started: ${messageOf(error)}`)),
    );
    child.on("close", (status, signal) => resolve(status ?? 128 + constants.signals[signal ?? "SIGKILL"]));
  });
}

export async function containerCommand(words: readonly string[]): Promise<void> {
  const engine = workingEngine();
  const image = process.env.QUICGAP_IMAGE;
  const network = hostNetwork();
  const inherited = { network, files: writeSettingFiles(network) };
  const { stdin, stdout, stderr } = process;
  const run = runCommand(engine, inherited, {
    image: image || IMAGE_TAG,
    folder: userPath("."),
    // A terminal merges the progress with the result.
    isTerminal: [stdin, stdout, stderr].every(({ isTTY }) => isTTY),
    words,
  });
  const stop = watchForInterruption();
  if (!image) {
    terminalProgress.say(`building the image with ${engine}, which takes some minutes the first time`);
    const status = await attend(buildCommand(engine, inherited), { stdio: ["ignore", 2, 2] }, stop);
    stop.throwIfAborted();
    if (status !== 0) {
      throw new MachineError(
        `${engine} could not build the image`,
        "Mend what it says above. QUICGAP_BASE_IMAGE names another Debian 13 image, QUICGAP_DEBIAN_MIRROR another mirror.",
      );
    }
  }
  const status = await attend(run, { stdio: "inherit" }, stop);
  if (ENGINE_FAILURES.includes(status)) {
    throw new MachineError(
      `${engine} could not start the container`,
      "Mend what it says above. The engine has to allow privileged containers, and to see the folder that you are in.",
    );
  }
  process.exitCode = status;
}
