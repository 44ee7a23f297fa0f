import { MachineError, messageOf } from "../../errors.js";
import { makeCacheFolder } from "../../toolbox/cache.js";
import { splitCores, usableCores } from "../cores.js";
import type { Lab } from "../lab.js";
import { noHost } from "../no-host.js";
import { pinProcess } from "./local-cpus.js";
import { LocalHost } from "./local-host.js";
import { readMachineLoad } from "./machine-load.js";
import { createNamespaces } from "./namespaces.js";
import { liveLink } from "./router-link.js";

const OUTSIDE = "the server and the way to it are outside the lab";

function outOfReach(): never {
  throw new Error(OUTSIDE);
}

/** A receiver alone, on this machine's own network. It changes no setting of that. */
export async function openOutsideLab(): Promise<Lab> {
  const physical = usableCores();
  const { cores, fidelityNotes } = splitCores(physical);
  const ramdisk = makeCacheFolder("ramdisk");
  const namespaces = await createNamespaces(ramdisk, undefined, "machine").catch((error) => {
    throw new MachineError(
      `the receiver could not be set up: ${messageOf(error)}`,
      "Run `quicgap doctor` to see what this machine lacks.",
    );
  });
  const receiver = new LocalHost(namespaces, ramdisk, cores);
  await pinProcess(process.pid, cores.harness);
  return {
    sender: noHost(OUTSIDE),
    receiver,
    get receiverAddress() {
      return outOfReach();
    },
    get rivalAddress() {
      return outOfReach();
    },
    get trust() {
      return outOfReach();
    },
    cores: { ...cores, sender: [], link: [] },
    fidelityNotes,
    origins: async () => [],
    configure: async (_settings, plan) => liveLink(plan),
    readBack: outOfReach,
    // No link of the lab's carries anything, so progress is what the client saves.
    wireCounters: async () => ({ packets: 0, bytes: 0, drops: 0 }),
    watchWire: outOfReach,
    queueDrops: outOfReach,
    machineLoad: async () => readMachineLoad(),
    verify: () => namespaces.verify(),
    async [Symbol.asyncDispose]() {
      await receiver[Symbol.asyncDispose]();
      await pinProcess(process.pid, physical.flat());
    },
  };
}
