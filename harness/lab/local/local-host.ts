import {
  closeSync,
  copyFileSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type { Duplex } from "node:stream";
import { codeOf } from "../../errors.js";
import { type LocalProcess, lineReader, outputOf, spawnLocal } from "../../process.js";
import type { HeldFile } from "../../results/evidence.js";
import { enterLayer } from "../../toolbox/container.js";
import { layerPath, NATIVE_PREFIX, nativeLayer } from "../../toolbox/layer.js";
import {
  type Account,
  type AdministeredHost,
  type Command,
  type CpuRecorder,
  type CpuRecording,
  type ProcessCounters,
  SCRATCH,
} from "../host.js";
import { administration, relayTo } from "../host-tools.js";
import type { Namespaces } from "./namespaces.js";

const SETTLE_LIMIT_MS = 30_000;
const CONTAINER_PROGRAMS = ["nsenter", "bwrap"];
// It has to join before it starts others, and before the namespaces hide the cgroups.
const JOIN_CGROUP = 'echo $$ > "$0" && exec "$@"';

/** A host that is a set of namespaces on this machine. */
export class LocalHost implements AdministeredHost {
  /** The `cgroup.procs` that an account's new processes join. */
  readonly cgroupDoors = new Map<Account, string>();
  private readonly running = new Map<LocalProcess, Account>();
  private readonly background = new Set<number>();
  private readonly kernelThreads = new Map<number, Account>();

  constructor(
    readonly namespaces: Namespaces,
    private readonly ramdisk: string,
    public cores: Readonly<Record<Account, readonly number[]>>,
  ) {}

  /** `descriptors` are files of this process, which the program gets from descriptor 3 on. */
  start(command: Command, descriptors: readonly number[] = []): LocalProcess {
    const mountFlags = Object.entries(command.mounts ?? {}).flatMap(([to, from]) => [
      "--ro-bind",
      from.startsWith(`${SCRATCH}/`) ? this.onRamdisk(from) : from,
      to,
    ]);
    const inLayer = enterLayer(command, ["--bind", this.ramdisk, SCRATCH, ...mountFlags]);
    const pipes = Array<"pipe">(command.pipes ?? 0).fill("pipe");
    const started = this.spawn(
      command.account,
      [...this.namespaces.enter, ...inLayer],
      [...pipes, ...descriptors],
    );
    if (command.isBackground) {
      this.background.add(started.pid);
      void started.exited.then(() => this.background.delete(started.pid));
    }
    return started;
  }

  administer(argv: readonly string[], input = "", descriptors: readonly number[] = []): Promise<string> {
    const command = administration(argv);
    return outputOf(command.name, this.start(command, descriptors), input);
  }

  /** From now on the account pays for this kernel thread. */
  charge(account: Account, threadId: number): void {
    this.kernelThreads.set(threadId, account);
  }

  /** For one that has ended. */
  discharge(threadId: number): void {
    this.kernelThreads.delete(threadId);
  }

  kernelThreadsOf(account: Account): number[] {
    return [...this.kernelThreads].flatMap(([threadId, owner]) => (owner === account ? [threadId] : []));
  }

  /** The processes that were started on the account, and its kernel threads. */
  pidsOf(account: Account): number[] {
    const own = [...this.running].flatMap(([started, owner]) => (owner === account ? [started.pid] : []));
    return [...own, ...this.kernelThreadsOf(account)];
  }

  async writeFile(path: string, text: string | Uint8Array, mode?: number): Promise<void> {
    await this.makeFolder(dirname(path));
    writeFileSync(this.fromOutside(path), text, { mode });
  }

  async makeFolder(path: string): Promise<void> {
    mkdirSync(this.fromOutside(path), { recursive: true });
  }

  async readFile(path: string): Promise<string | undefined> {
    try {
      return readFileSync(this.fromOutside(path), "utf8");
    } catch (error) {
      if (codeOf(error) === "ENOENT") return undefined;
      throw error;
    }
  }

  async listFolder(path: string): Promise<string[]> {
    const below = (folder: string): string[] =>
      readdirSync(this.fromOutside(join(path, folder)), { withFileTypes: true }).flatMap((entry) => {
        const name = join(folder, entry.name);
        return entry.isDirectory() ? below(name) : entry.isFile() ? [name] : [];
      });
    return below("").sort();
  }

  async sizeOf(path: string): Promise<number | undefined> {
    return statSync(this.fromOutside(path), { throwIfNoEntry: false })?.size;
  }

  async holdFile(path: string): Promise<HeldFile> {
    const descriptor = openSync(this.fromOutside(path), "r");
    return {
      sizeBytes: fstatSync(descriptor).size,
      copyTo: (target) => copyFileSync(`/proc/self/fd/${descriptor}`, target),
      [Symbol.dispose]: () => closeSync(descriptor),
    };
  }

  async readNetworkCounters(name: string): Promise<string> {
    return readFileSync(this.namespaces.procPath(`net/${name}`), "utf8");
  }

  connect(port: number): Duplex {
    return relayTo(this, port);
  }

  async settle(account: Account, quietMs: number): Promise<boolean> {
    const pids = this.pidsOf(account).filter((pid) => !this.background.has(pid));
    const watcher = this.watch("quicgap-settle", [quietMs, SETTLE_LIMIT_MS], pids);
    return (await outputOf("quicgap-settle", watcher)).trim() === "idle";
  }

  recordCpu(account: Account, intervalMs: number): CpuRecorder {
    const sampler = this.watch("quicgap-sample", [intervalMs], this.pidsOf(account));
    const nextLine = lineReader("the CPU sampler", sampler);
    const ask = (): Promise<string> => {
      sampler.stdin.write("\n");
      return nextLine();
    };
    return {
      open: async () => void (await ask()),
      close: async () => {
        const { before, after, samples } = JSON.parse(await ask()) as CpuRecording;
        const classify = (counters: ProcessCounters): ProcessCounters => this.classify(counters);
        return { before: before.map(classify), after: after.map(classify), samples };
      },
    };
  }

  async reset(): Promise<void> {
    await this.killAll();
    const scratch = this.fromOutside(SCRATCH);
    for (const name of readdirSync(scratch)) rmSync(join(scratch, name), { recursive: true, force: true });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.killAll();
    await this.namespaces[Symbol.asyncDispose]();
  }

  async killAll(): Promise<void> {
    await Promise.all([...this.running.keys()].map((started) => started[Symbol.asyncDispose]()));
  }

  private classify(counters: ProcessCounters): ProcessCounters {
    if (this.kernelThreads.has(counters.pid)) return { ...counters, kind: "kernel" };
    // A container's command line is this machine's paths, which results should not carry.
    if (CONTAINER_PROGRAMS.includes(counters.name)) return { ...counters, kind: "container", command: "" };
    return { ...counters, kind: "program" };
  }

  /** Watchers run outside the namespaces, where alone kernel threads can be seen. */
  private watch(program: string, settings: readonly number[], pids: readonly number[]): LocalProcess {
    const path = join(layerPath(nativeLayer), NATIVE_PREFIX, "bin", program);
    return this.spawn("harness", [path, ...[...settings, ...pids].map(String)]);
  }

  private spawn(
    account: Account,
    argv: readonly string[],
    descriptors: readonly ("pipe" | number)[] = [],
  ): LocalProcess {
    const door = this.cgroupDoors.get(account);
    const enclosed = door === undefined ? argv : ["sh", "-c", JOIN_CGROUP, door, ...argv];
    const started = spawnLocal(["taskset", "--cpu-list", this.cores[account].join(","), ...enclosed], {
      descriptors,
    });
    this.running.set(started, account);
    void started.exited.then(() => this.running.delete(started));
    return started;
  }

  private onRamdisk(path: string): string {
    if (!`${path}/`.startsWith(`${SCRATCH}/`)) throw new Error(`${path} is not under ${SCRATCH}`);
    return join(this.ramdisk, path.slice(SCRATCH.length));
  }

  /** Where this process finds a path under `SCRATCH`. */
  fromOutside(path: string): string {
    return this.namespaces.procPath(`root${this.onRamdisk(path)}`);
  }
}
