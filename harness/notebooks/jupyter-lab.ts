import { randomBytes } from "node:crypto";
import { MachineError } from "../errors.js";
import { packagePath } from "../package-root.js";
import { describeExit } from "../process.js";
import type { Progress } from "../progress.js";
import { runChild } from "./child.js";
import { moduleCommand, type Python } from "./environment.js";

/** Serves a folder until the signal aborts or the user shuts it down. It opens a browser where there is one. */
export async function serveJupyterLab(
  python: Python,
  folder: string,
  firstNotebook: string,
  progress: Progress,
  signal: AbortSignal,
): Promise<void> {
  const page = `/lab/tree/${encodeURIComponent(firstNotebook)}`;
  // As flags, which beat the user's own Jupyter configuration: whoever reaches the server can run anything.
  const command = moduleCommand(
    python,
    "jupyterlab",
    "--ServerApp.ip=127.0.0.1",
    "--ServerApp.allow_remote_access=False",
    "--ServerApp.log_level=INFO",
    "--ServerApp.allow_root=True",
    `--ServerApp.root_dir=${folder}`,
    `--LabApp.default_url=${page}`,
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    `--config=${packagePath("python", "jupyter_config.py")}`,
  );
  // Not a flag, which every user of the machine could read.
  const token = randomBytes(24).toString("hex");
  const env = { ...python.env, JUPYTER_TOKEN: token };
  let origin: string | undefined;
  // Its log names the port that was free, but hides a token that it did not make itself.
  const onLog = (log: string): void => {
    if (origin !== undefined) return;
    origin = /(http:\/\/127\.0\.0\.1:\d+)\//.exec(log)?.[1];
    if (origin !== undefined)
      progress.say(`JupyterLab is at ${origin}${page}?token=${token}\nCtrl-C ends it.`);
  };
  try {
    const { status, log } = await runChild(command, { env, signal, onLog });
    if (status !== 0) throw new MachineError(describeExit("JupyterLab", status, log));
  } catch (error) {
    // Ctrl-C is how it is meant to end.
    if (error !== signal.reason) throw error;
  }
}
