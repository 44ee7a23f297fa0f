import { ExplainedError, MachineError, messageOf } from "../../errors.js";
import type { Levels } from "../../study/factor.js";
import type { Opening } from "../../trial/venue.js";
import { versionText } from "../../trial/version.js";
import type { Lab } from "../lab.js";
import { LocalHost } from "../local/local-host.js";
import { openLocalLab } from "../local/local-lab.js";
import { type FoundAccelerator, findAccelerator } from "./accelerator.js";
import type { Guest, Platform } from "./guest.js";
import { qemuLayer } from "./layers.js";
import { folderBytes, guestMemoryBytes, memoryNotes } from "./memory.js";
import type { VmOptions } from "./options.js";
import { TAP_DEVICE } from "./tap.js";

export interface VmLab extends Lab {
  readonly isEmulated: boolean;
}

async function qemuVersion({ hypervisor, accelerator }: Platform): Promise<string> {
  const text = await versionText(hypervisor, qemuLayer, ["qemu-system-x86_64", "--version"]);
  const how = accelerator.hasVhost ? "KVM, vhost" : accelerator.hasKvm ? "KVM" : "emulated";
  return `${/version (\S+)/.exec(text)?.[1]} (${how})`;
}

function emulationNotes({ whyNoKvm }: FoundAccelerator): string[] {
  return whyNoKvm ? [`QEMU emulated the server's CPU, so the timings mean nothing: ${whyNoKvm}.`] : [];
}

async function assemble(
  local: Lab,
  opening: Opening,
  options: VmOptions,
  openGuest: (platform: Platform) => Promise<Guest>,
): Promise<VmLab> {
  const hypervisor = local.sender;
  if (!(hypervisor instanceof LocalHost)) throw new Error("the local lab's sender is not on this machine");
  const accelerator = await findAccelerator(hypervisor);
  const contentBytes = opening.contentFolder === undefined ? 0 : folderBytes(opening.contentFolder);
  const memoryBytes = options.memoryBytes ?? guestMemoryBytes(contentBytes);
  const platform = { opening, local, hypervisor, accelerator, memoryBytes, bootLimitMs: options.bootLimitMs };
  const qemu = await qemuVersion(platform);
  const guest = await openGuest(platform);
  let configured: Levels = {};
  let tapMtu: number | undefined;
  return {
    ...local,
    get cores() {
      return local.cores;
    },
    isEmulated: !accelerator.hasKvm,
    sender: guest.host,
    versions: { qemu, ...guest.versions },
    fidelityNotes: [
      ...emulationNotes(accelerator),
      ...(options.image ? [] : memoryNotes(contentBytes, memoryBytes)),
      ...local.fidelityNotes,
    ],
    async configure(settings, plan) {
      configured = settings;
      await guest.release(settings);
      const live = await local.configure(settings, plan);
      const { mtu } = plan.link;
      if (tapMtu !== mtu) await hypervisor.administer(["ip", "link", "set", TAP_DEVICE, "mtu", String(mtu)]);
      tapMtu = mtu;
      const { death } = await guest.prepare(settings, plan.link);
      return { ...live, broken: Promise.race([live.broken, death]) };
    },
    async readBack() {
      const [{ sender, receiver }, inside] = await Promise.all([
        local.readBack(),
        guest.readBack(configured),
      ]);
      // The rest is of the sender's namespace, whose sockets and device are not the server's.
      const { quota, clocks, cpus } = sender;
      return { sender: { quota, clocks, cpus, ...inside }, receiver };
    },
    async verify() {
      await local.verify();
      await guest.verify();
    },
  };
}

/** The local lab, with a guest in its sender. QEMU is inside the sender's namespaces, and ends with them. */
export async function openVmLab(
  opening: Opening,
  options: VmOptions,
  openGuest: (platform: Platform) => Promise<Guest>,
): Promise<VmLab> {
  const local = await openLocalLab();
  try {
    return await assemble(local, opening, options, openGuest);
  } catch (error) {
    await local[Symbol.asyncDispose]();
    if (error instanceof ExplainedError) throw error;
    throw new MachineError(`the virtual machine could not be set up: ${messageOf(error)}`);
  }
}
