import { spawnSync } from "node:child_process";
import { MachineError } from "../errors.js";
import { installCommand } from "../machine/host-packages.js";

const OLDEST_MINOR = 10;
/** Where `python3` is too old, a newer one is often installed beside it. */
const NAMES = ["python3", "python3.14", "python3.13", "python3.12", "python3.11", "python3.10"];
const PROBE =
  "import importlib.util as u, json, sys;" +
  "print(json.dumps([sys.executable, sys.version_info[1], all(map(u.find_spec, ['venv', 'ensurepip']))]))";

export interface Interpreter {
  readonly path: string;
  readonly minor: number;
  readonly hasVenv: boolean;
}

function probe(name: string): Interpreter | undefined {
  const { status, stdout } = spawnSync(name, ["-I", "-c", PROBE], { encoding: "utf8" });
  try {
    const [path, minor, hasVenv] = JSON.parse(stdout) as [string, number, boolean];
    return status === 0 ? { path, minor, hasVenv } : undefined;
  } catch {
    return undefined;
  }
}

/** `$QUICGAP_PYTHON`, or else the first on the path that can make a virtual environment. */
export function findInterpreter(): Interpreter {
  const chosen = process.env.QUICGAP_PYTHON;
  const unfit: Interpreter[] = [];
  for (const name of chosen ? [chosen] : NAMES) {
    const found = probe(name);
    if (found && found.minor >= OLDEST_MINOR && found.hasVenv) return found;
    if (found) unfit.push(found);
  }
  const another = `Or set QUICGAP_PYTHON to a Python 3.${OLDEST_MINOR} or later.`;
  const bare = unfit.find(({ minor }) => minor >= OLDEST_MINOR);
  if (bare) {
    throw new MachineError(
      `${bare.path} cannot make a virtual environment: it lacks the module venv or ensurepip`,
      installCommand(["python3-venv"]),
      another,
    );
  }
  const [old] = unfit;
  const seen = old
    ? `${old.path} is 3.${old.minor}`
    : chosen
      ? `QUICGAP_PYTHON="${chosen}" is no Python 3`
      : "there is no python3 on the path";
  throw new MachineError(
    `the notebooks need Python 3.${OLDEST_MINOR} or later, and ${seen}`,
    installCommand(["python3", "python3-venv"]),
    another,
  );
}
