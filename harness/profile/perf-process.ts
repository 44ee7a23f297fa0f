import { on } from "node:events";
import { describeExit, type Process } from "../process.js";
import { TOOLBOX_PATH } from "../toolbox/container.js";
import { layerPath } from "../toolbox/layer.js";
import type { TrialContext } from "../trial/plugin.js";
import { perfLayer } from "./perf-layer.js";

export type Starter = Pick<TrialContext, "startOwn">;

/** Makes perf wait for commands on its input, with its events off. It answers on stderr. */
export const CONTROL_FLAGS = ["--delay", "-1", "--control", "fd:0,2"];

/**
 * Runs outside the lab's namespaces and with the machine's own process ids, since the kernel's receive thread
 * cannot be seen from inside. perf mounts tracefs if it has to, in this container alone.
 */
export function startPerf(trial: Starter, name: string, args: readonly string[]): Process {
  const container = [
    ...["bwrap", "--die-with-parent", "--cap-add", "ALL", "--ro-bind", layerPath(perfLayer), "/"],
    ...["--bind", "/proc", "/proc", "--ro-bind", "/sys", "/sys", "--dev", "/dev", "--tmpfs", "/tmp"],
    ...["--chdir", "/", "--clearenv", "--setenv", "PATH", TOOLBOX_PATH, "--setenv", "HOME", "/tmp"],
  ];
  return trial.startOwn(name, [...container, "--", "perf", ...args], "/");
}

/** Returns once perf has done it. */
export async function command(perf: Process, word: "ping" | "enable" | "disable"): Promise<void> {
  const said = on(perf.stderr, "data", { close: ["close"] });
  const ended = perf.exited.then((status) => describeExit("perf", status, perf.log()));
  const answered = async (): Promise<undefined | string> => {
    for await (const [text] of said) if (String(text).includes("ack\n")) return undefined;
    return ended;
  };
  perf.stdin.write(`${word}\n`);
  const trouble = await Promise.race([answered(), ended]);
  if (trouble !== undefined) throw new Error(trouble);
}
