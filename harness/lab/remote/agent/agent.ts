import { closeSync, openSync, readFileSync } from "node:fs";
import { mkdir, open } from "node:fs/promises";
import type { Levels } from "../../../study/factor.js";
import { adoptRecipeHashes } from "../../../toolbox/layer.js";
import type { End } from "../../cpu-limit.js";
import { labFactors } from "../../factors.js";
import type { Account, Command, CpuRecorder, CpuRecording } from "../../host.js";
import { LocalCpus, pinProcess } from "../../local/local-cpus.js";
import { LocalHost } from "../../local/local-host.js";
import { readMachineLoad } from "../../local/machine-load.js";
import { createNamespaces } from "../../local/namespaces.js";
import { lockMachine } from "../../lock.js";
import type { Placement } from "../../placement.js";
import type { EndReading } from "../../read-back.js";
import type { Channel } from "../channel.js";
import { timeOfDayMs } from "../clock.js";
import { CONTENT } from "../content-copy.js";
import { readFacts, removeEarlierBoots, type Whereabouts, whereabouts } from "../facts.js";
import { contentFolder, fillContent, flushContent, sizeContent } from "./content-store.js";
import { knock, openDoor, type Transport } from "./knocking.js";
import { Programs } from "./programs.js";
import { ReceiveThreads } from "./receive-threads.js";
import { change, END_LOCK, keepUndo, restore } from "./undo-log.js";

/** The end itself, on the host's own network, or the router that shapes its link. */
export type HostName = "end" | "router";

/** What a host does as it is asked, with arguments and a result that JSON can hold. */
export type Plain = Pick<
  LocalHost,
  | "writeFile"
  | "makeFolder"
  | "readFile"
  | "listFolder"
  | "sizeOf"
  | "readNetworkCounters"
  | "settle"
  | "reset"
>;

/** What the agent says unasked. */
export interface Reports {
  waiting(): void;
  printed(id: number, descriptor: number, bytes?: string): void;
  exited(id: number, status: number): void;
}

/** What quicgap can ask of a real host. */
export class Agent {
  readonly facts = readFacts;
  readonly nowMs = timeOfDayMs;
  readonly machineLoad = readMachineLoad;
  readonly change = change;
  readonly keepUndo = keepUndo;
  readonly knock = knock;
  readonly sizeContent = sizeContent;
  readonly fillContent = fillContent;
  readonly flushContent = flushContent;

  private readonly cleanUps: (() => unknown)[] = [];
  private readonly hosts = new Map<HostName, LocalHost>();
  private readonly recorders = new Map<number, CpuRecorder>();
  private readonly programs: Programs;
  private cpus?: LocalCpus;
  private threads?: ReceiveThreads;
  private door?: Disposable;

  constructor(private readonly channel: () => Channel<Reports>) {
    this.programs = new Programs(channel);
  }

  /** `driver` is where quicgap runs, which has that machine's lock already. */
  async open(end: End, cores: Placement, driver: Whereabouts, hashes: Record<string, string>): Promise<void> {
    adoptRecipeHashes(hashes);
    const names = [...(driver.network === whereabouts().network ? [] : [undefined]), END_LOCK];
    for (const name of names) {
      const lock = await lockMachine(
        () => this.channel().tell("waiting"),
        new AbortController().signal,
        name,
      );
      this.cleanUps.push(() => lock[Symbol.dispose]());
    }
    restore();
    removeEarlierBoots();
    this.cleanUps.push(restore);
    await pinProcess(process.pid, cores.harness);
    const host = await this.addHost("end", cores, "machine");
    const cpus = new LocalCpus({ [end]: host }, cores);
    this.cpus = cpus;
    this.cleanUps.push(async () => {
      cpus.liftQuotas();
      await host.killAll();
      cpus[Symbol.dispose]();
    });
  }

  /** `commands` are for `ip -batch` on the host's own network, where descriptor 3 is the router's. */
  async openRouter(commands: string): Promise<void> {
    const router = await this.addHost("router", this.host("end").cores, "own");
    const descriptor = openSync(router.namespaces.procPath("ns/net"), "r");
    await this.host("end")
      .administer(["ip", "-batch", "-"], commands, [descriptor])
      .finally(() => closeSync(descriptor));
  }

  /** Each step is taken even if the one before it failed. */
  async close(): Promise<void> {
    const failures: unknown[] = [];
    for (const cleanUp of this.cleanUps.splice(0).reverse())
      await Promise.resolve()
        .then(cleanUp)
        .catch((error) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  }

  plain(name: HostName, method: keyof Plain, args: readonly unknown[]): unknown {
    const host = this.host(name);
    return Reflect.apply(host[method], host, args);
  }

  start(name: HostName, id: number, command: Command): void {
    const mounts = Object.entries(command.mounts ?? {}).map(([to, from]) => [
      to,
      from === CONTENT ? contentFolder() : from,
    ]);
    this.programs.add(id, () => this.host(name).start({ ...command, mounts: Object.fromEntries(mounts) }));
  }

  feed(id: number, descriptor: number, bytes?: string): void {
    this.programs.feed(id, descriptor, bytes);
  }

  kill(id: number): Promise<void> {
    return this.programs.kill(id);
  }

  watchCpu(name: HostName, id: number, account: Account, intervalMs: number): void {
    this.recorders.set(id, this.host(name).recordCpu(account, intervalMs));
  }

  async record(id: number, step: "open" | "close"): Promise<CpuRecording | undefined> {
    const recorder = this.recorders.get(id);
    if (recorder === undefined) throw new Error("the CPU sampler did not start");
    if (step === "open") return void (await recorder.open());
    this.recorders.delete(id);
    return recorder.close();
  }

  async readPiece(name: HostName, path: string, offset: number, length: number): Promise<string> {
    await using file = await open(this.host(name).fromOutside(path));
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, offset);
    return buffer.toString("base64", 0, bytesRead);
  }

  /** Why this machine cannot give one of these factors its level, if it cannot. */
  whyNot(settings: Levels, names: readonly string[]): string | undefined {
    const asked = labFactors.filter(({ name }) => names.includes(name) && name in settings);
    return asked.map((factor) => factor.unsupported?.(settings)).find(Boolean);
  }

  async placeCpus(settings: Levels, cores: Placement): Promise<void> {
    await this.cpus?.configure(settings, cores);
    for (const host of this.hosts.values()) host.cores = cores;
  }

  imposeQuotas(): void {
    this.cpus?.imposeQuotas();
  }

  /** It ends the quotas. */
  readCpus(end: End): EndReading {
    const reading = this.cpus?.read(end) ?? {};
    this.cpus?.liftQuotas();
    return reading;
  }

  chargeReceiveWork(device: string): Promise<void> {
    this.threads ??= new ReceiveThreads(this.host("end"));
    return this.threads.charge(device);
  }

  readSetting(path: string): string {
    return readFileSync(path, "utf8").trim();
  }

  async openDoor(transport: Transport, address: string, port: number, password: string): Promise<void> {
    this.door = await openDoor(transport, address, port, password);
  }

  closeDoor(): void {
    this.door?.[Symbol.dispose]();
  }

  async verify(): Promise<void> {
    await Promise.all([...this.hosts.values()].map((host) => host.namespaces.verify()));
  }

  private host(name: HostName): LocalHost {
    const host = this.hosts.get(name);
    if (host === undefined) throw new Error(`the ${name} is not open`);
    return host;
  }

  private async addHost(name: HostName, cores: Placement, network: "own" | "machine"): Promise<LocalHost> {
    const ramdisk = "/tmp/ramdisk";
    await mkdir(ramdisk, { recursive: true });
    const host = new LocalHost(await createNamespaces(ramdisk, undefined, network), ramdisk, cores);
    this.hosts.set(name, host);
    this.cleanUps.push(() => host[Symbol.asyncDispose]());
    return host;
  }
}
