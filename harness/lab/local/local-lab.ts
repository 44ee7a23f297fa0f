import { MachineError, messageOf } from "../../errors.js";
import { containerNotes } from "../../machine/container-notes.js";
import type { Levels } from "../../study/factor.js";
import { makeCacheFolder } from "../../toolbox/cache.js";
import { createAuthority } from "../certificates.js";
import { splitCores, usableCores } from "../cores.js";
import type { End } from "../cpu-limit.js";
import type { Lab } from "../lab.js";
import { originLender } from "../origins.js";
import { TUN_DEVICE } from "../tunnel-network.js";
import { LocalCpus, pinProcess } from "./local-cpus.js";
import { LocalHost } from "./local-host.js";
import { LocalLink } from "./local-link.js";
import { readMachineLoad } from "./machine-load.js";
import { createNamespaces, isRoot } from "./namespaces.js";
import { readNetworkSettings } from "./network-settings.js";
import { imitateCard } from "./receive-path.js";
import { queueDrops, wireCounters } from "./shaper.js";
import { watchWire } from "./wire-watch.js";
import { originAddress, RECEIVER_ADDRESS, RIVAL_ADDRESS, SENDER, wire } from "./wiring.js";

async function assemble(cleanUps: (() => Promise<void>)[]): Promise<Omit<Lab, typeof Symbol.asyncDispose>> {
  const physical = usableCores();
  const split = splitCores(physical);
  await pinProcess(process.pid, split.cores.harness);
  cleanUps.push(() => pinProcess(process.pid, physical.flat()));

  const ramdisk = makeCacheFolder("ramdisk");
  const createHost = async (sibling?: LocalHost): Promise<LocalHost> => {
    const host = new LocalHost(await createNamespaces(ramdisk, sibling?.namespaces), ramdisk, split.cores);
    cleanUps.push(() => host[Symbol.asyncDispose]());
    return host;
  };
  const router = await createHost();
  const hosts = { router, sender: await createHost(router), receiver: await createHost(router) };
  const receiverDevice = await wire(hosts);
  const refused = await imitateCard(hosts, receiverDevice, split.cores);
  const link = new LocalLink(hosts, receiverDevice);
  const cpus = new LocalCpus(hosts, split.cores);
  cleanUps.push(async () => {
    try {
      cpus.liftQuotas();
      await Promise.all([hosts.sender.killAll(), hosts.receiver.killAll()]);
    } finally {
      cpus[Symbol.dispose]();
    }
  });
  let configured: Levels = {};
  const authority = await createAuthority(router);

  return {
    sender: hosts.sender,
    receiver: hosts.receiver,
    receiverAddress: RECEIVER_ADDRESS,
    rivalAddress: RIVAL_ADDRESS,
    trust: authority.trust,
    get cores() {
      return cpus.cores;
    },
    fidelityNotes: [
      ...split.fidelityNotes,
      ...(refused.length > 0 && !isRoot()
        ? ["It ran without root, which the receiver's network card needs."]
        : []),
      ...containerNotes(),
      ...refused,
    ],
    origins: originLender(authority, originAddress),
    async configure(settings, plan) {
      configured = settings;
      await cpus.configure(settings);
      const live = await link.configure(settings, plan);
      return {
        ...live,
        start() {
          cpus.imposeQuotas();
          return live.start();
        },
      };
    },
    async readBack() {
      const [ofSender, ofReceiver] = [cpus.read("sender"), cpus.read("receiver")];
      cpus.liftQuotas();
      const read = (end: End, device: string) => readNetworkSettings(hosts[end], end, device, configured);
      const [sender, receiver] = await Promise.all([
        read("sender", SENDER.device),
        read("receiver", receiverDevice),
      ]);
      return { sender: { ...ofSender, ...sender }, receiver: { ...ofReceiver, ...receiver } };
    },
    wireCounters: () => wireCounters(router),
    watchWire: (expected, end) =>
      end ? watchWire(hosts[end], expected, TUN_DEVICE) : watchWire(router, expected),
    machineLoad: async () => readMachineLoad(),
    queueDrops: () => queueDrops(router),
    async verify() {
      try {
        await Promise.all(Object.values(hosts).map((host) => host.namespaces.verify()));
        link.verify();
      } catch (error) {
        throw new MachineError(`the lab broke down: ${messageOf(error)}`);
      }
    },
  };
}

/** Three network namespaces on this machine. Until it is disposed of, quicgap keeps off the receiver's cores. */
export async function openLocalLab(): Promise<Lab> {
  const cleanUps: (() => Promise<void>)[] = [];
  const dispose = async (): Promise<void> => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  };
  try {
    // A spread would freeze `cores`.
    return Object.assign(await assemble(cleanUps), { [Symbol.asyncDispose]: dispose });
  } catch (error) {
    await dispose();
    throw new MachineError(
      `the lab could not be set up: ${messageOf(error)}`,
      "Run `quicgap doctor` to see what this machine lacks.",
    );
  }
}
