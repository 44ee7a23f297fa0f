import { spawnSync } from "node:child_process";
import { InputError, MachineError } from "../errors.js";
import { lastWordsOf } from "../process.js";
import { quoted } from "../study/quoted.js";
import { isInImage } from "../toolbox/image-layers.js";
import { isOnPath, missingPackages } from "./host-packages.js";

const ENGINES = ["docker", "podman"] as const;
export type Engine = (typeof ENGINES)[number];

const ANSWER_LIMIT_MS = 60_000;

function forcedEngine(): Engine | undefined {
  const name = process.env.QUICGAP_ENGINE;
  if (!name) return undefined;
  const engine = ENGINES.find((candidate) => candidate === name);
  if (engine) return engine;
  throw new InputError(`QUICGAP_ENGINE is ${quoted(name)}, and has to be ${ENGINES.join(" or ")}`);
}

/** Whether an engine was asked for, or is all that there is. */
export function needsEngine(): boolean {
  if (isInImage()) return false;
  if (forcedEngine() || process.platform !== "linux") return true;
  return missingPackages().length > 0 && !isOnPath("apt-get") && ENGINES.some(isOnPath);
}

/** From what the engine said when it was asked about itself. */
export function refusalOf(engine: Engine, said: string, platform = process.platform): MachineError {
  const seen = `It said: ${lastWordsOf(said)}`;
  if (/permission denied|access is denied|operation not permitted/i.test(said)) {
    const cure =
      engine === "docker" && platform === "linux"
        ? "Run quicgap with sudo, or join Docker's group and log in again: sudo usermod -aG docker $USER"
        : "Run quicgap as a user who may, such as root.";
    return new MachineError(`this user may not use ${engine}`, seen, cure);
  }
  if (/(cannot|unable to|failed to) connect|error during connect|daemon running/i.test(said)) {
    const cures = {
      docker: platform === "linux" ? "sudo systemctl start docker" : "open Docker Desktop",
      podman: "podman machine init --rootful (once), then podman machine start",
    };
    return new MachineError(`${engine} is not running`, seen, `To start it: ${cures[engine]}`);
  }
  return new MachineError(`${engine} does not work`, seen, `Mend it until \`${engine} info\` succeeds.`);
}

function whyUnusable(engine: Engine): MachineError | undefined {
  const { status, stdout, stderr, error } = spawnSync(engine, ["info"], {
    encoding: "utf8",
    timeout: ANSWER_LIMIT_MS,
  });
  if (status !== 0) return refusalOf(engine, error?.message ?? stderr);
  if (!/^\s*OSType: windows/m.test(stdout)) return undefined;
  return new MachineError(`${engine} runs Windows containers`, "Switch it to Linux containers.");
}

/** The engine that QUICGAP_ENGINE names, or else the first that works. */
export function workingEngine(): Engine {
  const forced = forcedEngine();
  let first: MachineError | undefined;
  for (const engine of (forced ? [forced] : ENGINES).filter(isOnPath)) {
    const refusal = whyUnusable(engine);
    if (refusal === undefined) return engine;
    first ??= refusal;
  }
  throw (
    first ??
    new MachineError(
      forced ? `${forced} is not installed` : "neither Docker nor Podman is installed",
      "The lab needs Linux: Debian or Ubuntu, or one of those two engines on any other system.",
    )
  );
}
