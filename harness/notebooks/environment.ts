import { createHash } from "node:crypto";
import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { MachineError } from "../errors.js";
import { packagePath } from "../package-root.js";
import type { Progress } from "../progress.js";
import { makeCacheFolder } from "../toolbox/cache.js";
import { runChild } from "./child.js";
import { findInterpreter } from "./interpreter.js";

const REQUIREMENTS = packagePath("python", "requirements.txt");
const ABANDONED_AFTER_MS = 24 * 3600 * 1000;

/** A virtual environment in which the package `quicgap` is this installation's own. */
export interface Python {
  readonly program: string;
  readonly env: NodeJS.ProcessEnv;
}

function pythonIn(venv: string): Python {
  // Containers often forbid bytecode, and every kernel would then compile pandas and matplotlib anew.
  const { PYTHONHOME: _home, PYTHONDONTWRITEBYTECODE: _noBytecode, ...inherited } = process.env;
  const env = {
    ...inherited,
    PATH: [join(venv, "bin"), process.env.PATH].join(delimiter),
    PYTHONPATH: packagePath("python", "src"),
    // Only what is imported gets compiled, and nothing is written beside quicgap's own files.
    PYTHONPYCACHEPREFIX: join(venv, "bytecode"),
    PYTHONUTF8: "1",
    // Otherwise a kernel of the user's own, called python3 too, would run the notebooks.
    JUPYTER_PREFER_ENV_PATH: "1",
  };
  return { program: join(venv, "bin", "python"), env };
}

/** As `python -m`, but without the current folder on the path: it may be a run from someone else. */
export function moduleCommand(python: Python, module: string, ...args: string[]): string[] {
  const start = `import sys; sys.path[:] = filter(None, sys.path); import runpy; runpy.run_module("${module}", run_name="__main__", alter_sys=True)`;
  return [python.program, "-c", start, ...args];
}

export async function installRequirements(
  python: Python,
  file: string,
  signal: AbortSignal,
  onLine?: (line: string) => void,
): Promise<void> {
  const flags = ["--disable-pip-version-check", "--no-input", "--no-compile", "--only-binary=:all:"];
  const pip = moduleCommand(python, "pip", "install", ...flags, "--requirement", file);
  const { status, log } = await runChild(pip, { env: python.env, signal, ...(onLine && { onLine }) });
  if (status === 0) return;
  throw new MachineError(
    "pip could not install the notebooks' packages",
    ...log
      .trim()
      .split("\n")
      .slice(-3)
      .map((line) => line.slice(0, 300)),
    "It needs the network once, and 600 MB. pip's own settings apply, such as PIP_INDEX_URL and HTTPS_PROXY.",
    "If it finds no version for this Python, set QUICGAP_PYTHON to an older one.",
  );
}

/** What a build that was killed left behind: an old folder to which no link leads. */
function removeAbandoned(home: string): void {
  const entries = readdirSync(home, { withFileTypes: true });
  const paths = (keep: (entry: (typeof entries)[number]) => boolean): string[] =>
    entries.filter(keep).map(({ name }) => join(home, name));
  const finished = paths((entry) => entry.isSymbolicLink())
    .filter(existsSync)
    .map((link) => realpathSync(link));
  for (const folder of paths((entry) => entry.isDirectory())) {
    if (!finished.includes(folder) && Date.now() - statSync(folder).mtimeMs > ABANDONED_AFTER_MS)
      rmSync(folder, { recursive: true, force: true });
  }
}

/** An environment cannot be moved, so it is built under a name of its own, and a link to it marks it as whole. */
async function build(
  interpreter: string,
  link: string,
  signal: AbortSignal,
  detail: (text: string) => void,
): Promise<void> {
  removeAbandoned(dirname(link));
  const venv = mkdtempSync(`${link}-`);
  try {
    const { status, log } = await runChild([interpreter, "-I", "-m", "venv", venv], { signal });
    if (status !== 0) {
      throw new MachineError(
        `${interpreter} could not make a virtual environment`,
        ...log.trim().split("\n").slice(-3),
        "Free some disk space, or set QUICGAP_PYTHON to another Python.",
      );
    }
    await installRequirements(pythonIn(venv), REQUIREMENTS, signal, detail);
    symlinkSync(basename(venv), `${venv}.link`);
    renameSync(`${venv}.link`, link);
  } catch (error) {
    rmSync(venv, { recursive: true, force: true });
    throw error;
  }
}

/** Builds the environment on first use, and again when the requirements or the interpreter change. */
export async function preparePython(progress: Progress, signal: AbortSignal): Promise<Python> {
  const { path, minor } = findInterpreter();
  const key = createHash("sha256")
    .update(`${realpathSync(path)} ${minor}\n`)
    .update(readFileSync(REQUIREMENTS));
  const link = join(makeCacheFolder("python"), key.digest("hex").slice(0, 12));
  if (!existsSync(pythonIn(link).program)) {
    await progress.step(`installing pandas, matplotlib and Jupyter for Python 3.${minor}, once`, (detail) =>
      build(path, link, signal, detail),
    );
  }
  return pythonIn(realpathSync(link));
}
