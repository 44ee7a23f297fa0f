import { outputOf, spawnLocal } from "../../process.js";
import type { Levels } from "../../study/factor.js";
import { Cgroup, findCpuController } from "../cgroups.js";
import { Clocks } from "../clocks.js";
import { cpuLimitOf, cpuShareOf, ENDS, type End } from "../cpu-limit.js";
import { type Placement, placementFactors, placementOf } from "../placement.js";
import type { EndReading } from "../read-back.js";
import { isRoot } from "./namespaces.js";
import { allowedCpus, livingTree } from "./process-tree.js";
import { steerAcks } from "./receive-path.js";
import type { Hosts } from "./wiring.js";

/** With all its threads. */
export async function pinProcess(pid: number, cpus: readonly number[]): Promise<void> {
  const argv = ["taskset", "--all-tasks", "--cpu-list", "--pid", cpus.join(","), String(pid)];
  await outputOf("taskset", spawnLocal(argv));
}

/** Puts the clocks back and removes the ends' cgroups, also a killed run's. */
export function releaseCpus(ends: readonly End[]): void {
  new Clocks().restore();
  const controller = findCpuController();
  if (controller) for (const end of ends) new Cgroup(controller, end).remove();
}

/** Gives each cell its cores, quotas and clocks, at those of the ends that are on this machine. */
export class LocalCpus implements Disposable {
  private readonly controller = findCpuController();
  private readonly clocks = new Clocks();
  private readonly groups = new Map<End, Cgroup>();
  private settings: Levels = {};

  /** Clears away what a killed run has left. */
  constructor(
    private readonly hosts: Partial<Hosts>,
    public cores: Placement,
  ) {
    this[Symbol.dispose]();
  }

  async configure(settings: Levels, cores = placementOf(settings)): Promise<void> {
    this.settings = settings;
    if (typeof cores === "string") throw new Error(cores);
    if (JSON.stringify(cores) !== JSON.stringify(this.cores)) await this.place(cores);
    if (isRoot()) this.clocks.restore();
    for (const end of this.ends) {
      const limit = cpuLimitOf(settings, end);
      if (limit.kind === "quota") this.enclose(end);
      else this.disband(end);
      if (limit.kind === "clock") this.clocks.hold(cores[end], limit.megahertz);
    }
  }

  /** Until now the programs could start at full speed. */
  imposeQuotas(): void {
    for (const [end, group] of this.groups) group.impose(cpuShareOf(this.settings, end) ?? 1);
  }

  liftQuotas(): void {
    for (const group of this.groups.values()) group.lift();
  }

  read(end: End): EndReading {
    const pids = (): number[] => livingTree(this.hosts[end]?.pidsOf(end) ?? []);
    const isPlaced = placementFactors.some(({ name }) => name in this.settings);
    let quota = this.groups.get(end)?.read(pids());
    // A process may have ended between the two lists.
    if (quota?.outside) quota = this.groups.get(end)?.read(pids());
    return {
      quota,
      cpus: isPlaced ? allowedCpus(pids()) : undefined,
      clocks: cpuLimitOf(this.settings, end).kind === "clock" ? this.clocks.read(this.cores[end]) : undefined,
    };
  }

  /** The ends' programs have to have ended. */
  [Symbol.dispose](): void {
    if (!isRoot()) return;
    for (const end of this.ends) this.disband(end);
    releaseCpus(this.ends);
  }

  private get ends(): End[] {
    return ENDS.filter((end) => this.hosts[end]);
  }

  private async place(cores: Placement): Promise<void> {
    await pinProcess(process.pid, cores.harness);
    for (const thread of this.hosts.receiver?.kernelThreadsOf("receiver") ?? [])
      await pinProcess(thread, cores.receiver);
    for (const host of Object.values(this.hosts)) host.cores = cores;
    this.cores = cores;
    try {
      if (this.hosts.router) steerAcks(this.hosts.router, cores.link);
    } catch {
      // It was refused when the lab was set up too, which the fidelity notes say.
    }
  }

  private enclose(end: End): void {
    if (this.controller === undefined) throw new Error("there is no cgroup controller for CPUs");
    const group = this.groups.get(end) ?? new Cgroup(this.controller, end);
    group.create();
    this.groups.set(end, group);
    for (const thread of this.hosts[end]?.kernelThreadsOf(end) ?? []) group.admit(thread);
    this.hosts[end]?.cgroupDoors.set(end, group.door);
  }

  private disband(end: End): void {
    const group = this.groups.get(end);
    if (group === undefined) return;
    group.lift();
    for (const thread of livingTree(this.hosts[end]?.kernelThreadsOf(end) ?? [])) group.dismiss(thread);
    this.hosts[end]?.cgroupDoors.delete(end);
    this.groups.delete(end);
    group.remove();
  }
}
