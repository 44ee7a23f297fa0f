import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import type { Duplex } from "node:stream";
import { outputOf, type Process } from "../../process.js";
import type { HeldFile } from "../../results/evidence.js";
import { TOOLBOX_PATH } from "../../toolbox/container.js";
import { type Layer, layerPath } from "../../toolbox/layer.js";
import { type Account, type AdministeredHost, type Command, type CpuRecorder, SCRATCH } from "../host.js";
import { administration, relayTo } from "../host-tools.js";
import type { LocalHost } from "../local/local-host.js";
import type { Agent } from "./agent.js";

const LAB_USER = 1000;
export const CONTENT = "/content";

/** Below the share, and below the guest's root. */
export function treeOf(layer: Layer): string {
  return `/layers/${basename(layerPath(layer))}`;
}

/** Runs a script in the guest's own BusyBox, outside the toolbox. */
export function inShell(agent: Agent, script: string, ...args: readonly string[]): Promise<string> {
  const argv = ["sh", "-ec", script, "sh", ...args];
  return outputOf("the guest's shell", agent.start({ root: "/", user: 0, env: { PATH: "/bin" }, argv }));
}

/** The Linux guest as a host: its programs, files and counters are the guest's, and its CPU time is QEMU's. */
export class GuestHost implements AdministeredHost {
  /** `beside` is for what runs in the sender's namespace and outside the guest. */
  constructor(
    private readonly agent: () => Agent,
    private readonly hypervisor: LocalHost,
    readonly beside: LocalHost,
    private readonly contentFolder: string | undefined,
  ) {}

  start({ name, layer, argv, env, privileged, mounts = {}, pipes = 0 }: Command): Process {
    const isForeign = Object.entries(mounts).some(
      ([to, from]) => to !== CONTENT || from !== this.contentFolder,
    );
    if (layer === "machine" || isForeign || pipes > 0)
      throw new Error(`${name} needs more than the guest has, which is the toolbox and the content`);
    return this.agent().start({
      root: treeOf(layer),
      user: privileged ? 0 : LAB_USER,
      env: { PATH: TOOLBOX_PATH, HOME: "/tmp", LANG: "C.UTF-8", ...env },
      argv,
    });
  }

  administer(argv: readonly string[], input?: string): Promise<string> {
    const command = administration(argv);
    return outputOf(command.name, this.start(command), input);
  }

  writeFile(path: string, text: string, mode = 0o644): Promise<void> {
    return this.agent().write(path, text, mode);
  }

  makeFolder(path: string): Promise<void> {
    return this.agent().makeFolder(path);
  }

  async readFile(path: string): Promise<string | undefined> {
    return (await this.agent().read(path))?.toString();
  }

  async listFolder(path: string): Promise<string[]> {
    const found = await inShell(this.agent(), 'cd "$1"; find . -type f -print0', path);
    return found
      .split("\0")
      .flatMap((name) => name.slice("./".length) || [])
      .sort();
  }

  async sizeOf(path: string): Promise<number | undefined> {
    const size = await inShell(this.agent(), '[ ! -e "$1" ] || stat -c %s "$1"', path);
    return size === "" ? undefined : Number(size);
  }

  async holdFile(path: string): Promise<HeldFile> {
    const bytes = await this.agent().read(path);
    if (bytes === undefined) throw new Error(`the guest has no ${path}`);
    const copy = `${SCRATCH}/${randomUUID()}`;
    await this.beside.writeFile(copy, bytes);
    return this.beside.holdFile(copy);
  }

  async readNetworkCounters(name: string): Promise<string> {
    const text = await this.readFile(`/proc/net/${name}`);
    if (text === undefined) throw new Error(`the guest has no /proc/net/${name}`);
    return text;
  }

  connect(port: number): Duplex {
    return relayTo(this, port);
  }

  settle(account: Account, quietMs: number): Promise<boolean> {
    return this.hypervisor.settle(account, quietMs);
  }

  recordCpu(account: Account, intervalMs: number): CpuRecorder {
    return this.hypervisor.recordCpu(account, intervalMs);
  }

  /** The guest itself stays up. One that has died is for the lab's `verify` to report. */
  async reset(): Promise<void> {
    const agent = this.agent();
    await Promise.all([agent.killAll(), this.beside.reset()]);
    await inShell(agent, `find ${SCRATCH} /tmp -mindepth 1 -maxdepth 1 -exec rm -rf {} +`).catch((error) => {
      if (!agent.isGone) throw error;
    });
  }
}
