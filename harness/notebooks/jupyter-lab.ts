import { randomBytes } from "node:crypto";
import { MachineError } from "../errors.js";
import { packagePath } from "../package-root.js";
import { describeExit } from "../process.js";
import { runChild } from "./child.js";
import { moduleCommand, type Python } from "./environment.js";

/** Serves a folder until the signal aborts or the user shuts it down. It opens a browser where there is one. */
export async function serveJupyterLab(
  python: Python,
  folder: string,
  firstNotebook: string,
  signal: AbortSignal,
): Promise<void> {
  // As flags, which beat the user's own Jupyter configuration: whoever reaches the server can run anything.
  const command = moduleCommand(
    python,
    "jupyterlab",
    "--ServerApp.ip=127.0.0.1",
    "--ServerApp.allow_remote_access=False",
    "--ServerApp.allow_root=True",
    `--ServerApp.root_dir=${folder}`,
    `--LabApp.default_url=/lab/tree/${encodeURIComponent(firstNotebook)}`,
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    `--config=${packagePath("python", "jupyter_config.py")}`,
  );
  // Not a flag, which every user of the machine could read.
  const env = { ...python.env, JUPYTER_TOKEN: randomBytes(24).toString("hex") };
  try {
    const { status, log } = await runChild(command, { env, signal, isLoud: true });
    if (status !== 0) throw new MachineError(describeExit("JupyterLab", status, log));
  } catch (error) {
    // Ctrl-C is how it is meant to end.
    if (error !== signal.reason) throw error;
  }
}
