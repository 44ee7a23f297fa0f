import { join } from "node:path";
import { MachineError } from "../../errors.js";
import type { Levels } from "../../study/factor.js";
import { makeCacheFolder } from "../../toolbox/cache.js";
import { baseLayer, type Layer, layerPath, nativeLayer } from "../../toolbox/layer.js";
import { within } from "../../waiting.js";
import { cpuLimitOf } from "../cpu-limit.js";
import type { Link } from "../link.js";
import { LocalHost } from "../local/local-host.js";
import { readNetworkSettings } from "../local/network-settings.js";
import { placementOf } from "../placement.js";
import type { EndReading } from "../read-back.js";
import { Agent } from "./agent.js";
import type { Guest, Platform } from "./guest.js";
import { CONTENT, GuestHost, inShell, treeOf } from "./guest-host.js";
import { bootSteps, cellSteps, GUEST_DEVICE, LINUX_ADDRESSES, MOUNT_TREES } from "./guest-setup.js";
import { GUEST_PREFIX, guestLayer, VM_LAYERS } from "./layers.js";
import { Machine } from "./machine.js";
import { memoryHints } from "./memory.js";
import { SHARE } from "./qemu-arguments.js";
import { wireTap } from "./tap.js";

const BOOT_FOLDER = "/tmp/boot";
// A panic restarts at once, which ends QEMU. The timer check fails on a host that is busy.
const COMMAND_LINE = "console=ttyS0 quiet panic=-1 no_timer_check";
const ANSWER_LIMIT_MS = 30_000;

/** QEMU gets its cores and its cgroup when it starts. */
function seatOf(settings: Levels): string {
  const placement = placementOf(settings);
  const hasQuota = cpuLimitOf(settings, "sender").kind === "quota";
  return JSON.stringify([typeof placement === "string" ? placement : placement.sender, hasQuota]);
}

interface Running {
  readonly machine: Machine;
  readonly agent: Agent;
  readonly seat: string;
  /** What each of `cellSteps` last was. Programs start slowly under emulation, so only changes are made. */
  readonly applied: string[];
}

/** Debian's kernel with the toolbox's layers, in which the study's own server runs. It stays up between trials. */
export class LinuxGuest implements Guest {
  readonly host: GuestHost;
  readonly versions: Record<string, string> = {};
  private running?: Running;

  private constructor(private readonly platform: Platform) {
    const { hypervisor, opening } = platform;
    const beside = new LocalHost(hypervisor.namespaces, makeCacheFolder("ramdisk"), hypervisor.cores);
    this.host = new GuestHost(() => this.current.agent, hypervisor, beside, opening.contentFolder);
  }

  static async open(platform: Platform): Promise<Guest> {
    await wireTap(platform.hypervisor, LINUX_ADDRESSES);
    const guest = new LinuxGuest(platform);
    await platform.opening.progress.step("booting the guest", () => guest.boot({}));
    guest.versions["guest kernel"] = (await inShell(guest.current.agent, "uname -r")).trim();
    return guest;
  }

  async release(settings: Levels): Promise<void> {
    await this.verify();
    if (this.current.seat === seatOf(settings)) return;
    await this.current.machine[Symbol.asyncDispose]();
    this.running = undefined;
  }

  async prepare(settings: Levels, link: Link): Promise<{ death: Promise<Error> }> {
    this.host.beside.cores = this.platform.hypervisor.cores;
    if (this.running === undefined) await this.boot(settings);
    const { machine, applied } = this.current;
    for (const [index, step] of cellSteps(settings, link).entries()) {
      if (applied[index] === JSON.stringify(step)) continue;
      await this.host.administer(...step).catch(async (error) => {
        await this.verify();
        throw error;
      });
      applied[index] = JSON.stringify(step);
    }
    return { death: machine.ended.then((cause) => machine.failure("died", cause)) };
  }

  readBack(settings: Levels): Promise<EndReading> {
    return readNetworkSettings(this.host, "sender", GUEST_DEVICE, settings);
  }

  async verify(): Promise<void> {
    const { machine, agent } = this.current;
    try {
      await within(agent.read("/proc/uptime"), ANSWER_LIMIT_MS, "");
    } catch {
      if (agent.isGone) throw machine.failure("died", await machine.ended);
      throw machine.failure("hangs", `it did not answer within ${ANSWER_LIMIT_MS / 1000} s`);
    }
  }

  private get current(): Running {
    if (this.running === undefined) throw new Error("the guest is not running");
    return this.running;
  }

  private get layers(): Layer[] {
    const own = this.platform.opening.layers.filter((layer) => !VM_LAYERS.includes(layer));
    return [...new Map([baseLayer, ...own].map((layer) => [treeOf(layer), layer])).values()];
  }

  private async boot(settings: Levels): Promise<void> {
    const { hypervisor, accelerator, memoryBytes, bootLimitMs, opening } = this.platform;
    const trees = [nativeLayer, ...this.layers].map((layer) => [SHARE + treeOf(layer), layerPath(layer)]);
    const plan = {
      title: "the toolbox's Linux guest",
      cpuCount: hypervisor.cores.sender.length,
      memoryBytes,
      kernel: { path: `${BOOT_FOLDER}/vmlinuz`, initrd: `${BOOT_FOLDER}/initrd`, commandLine: COMMAND_LINE },
      hasAgentPort: true,
      mounts: {
        [BOOT_FOLDER]: join(layerPath(guestLayer), GUEST_PREFIX),
        ...Object.fromEntries(trees),
        ...(opening.contentFolder !== undefined && { [SHARE + CONTENT]: opening.contentFolder }),
      },
    };
    const machine = new Machine(hypervisor, plan, accelerator);
    const agent = new Agent(machine.agentPort);
    this.running = { machine, agent, seat: seatOf(settings), applied: [] };
    const setUp = async (): Promise<void> => {
      await agent.isUp;
      await inShell(agent, MOUNT_TREES, ...[nativeLayer, ...this.layers].map(treeOf));
      for (const step of bootSteps()) await this.host.administer(...step);
    };
    const readiness = setUp().catch(async (error) => {
      throw agent.isGone ? new Error(await machine.ended) : error;
    });
    await machine
      .boot(readiness, bootLimitMs, () => "it was not ready", opening.stop)
      .catch((error) => {
        if (error instanceof MachineError) error.hints.push(...memoryHints(memoryBytes));
        throw error;
      });
  }
}
