import { ExplainedError, MachineError, messageOf } from "../../errors.js";
import type { Levels } from "../../study/factor.js";
import { makeCacheFolder } from "../../toolbox/cache.js";
import type { Opening } from "../../trial/venue.js";
import { type Authority, createAuthority } from "../certificates.js";
import { splitCores, usableCores } from "../cores.js";
import type { End } from "../cpu-limit.js";
import type { Host } from "../host.js";
import type { Lab } from "../lab.js";
import { LocalHost } from "../local/local-host.js";
import { createNamespaces } from "../local/namespaces.js";
import { liveLink, RouterLink } from "../local/router-link.js";
import { queueDrops } from "../local/shaper.js";
import { watchWire } from "../local/wire-watch.js";
import { RIVAL_ADDRESS } from "../local/wiring.js";
import { noHost } from "../no-host.js";
import { originLender } from "../origins.js";
import { isTcp } from "../protocol.js";
import { bufferWarnings, environmentOf, idleRttMs, shortcomings } from "./description.js";
import { openDetour } from "./detour.js";
import { readMachineLoads } from "./machine-loads.js";
import { type CleanUps, openMachines } from "./machines.js";
import { findPath, type Needs, tryPort, type Wishes } from "./path.js";
import type { Place } from "./place.js";
import { on } from "./real-end.js";
import { openStation, type Station } from "./station.js";
import { cardCounters } from "./wire-counters.js";

export interface RealEnds extends Wishes {
  readonly sender: Place;
  /** Absent where quicgap runs nothing there. */
  readonly receiver?: Place;
}

export interface RealOptions {
  /** By default one that lives for the run. */
  readonly authority?: (host: Host) => Promise<Authority>;
  /** TCP ports over which quicgap drives the receiver. Like SSH, they are not shaped. */
  readonly controlPorts?: readonly number[];
}

function needsOf({ catalog, cells }: Opening): Needs {
  return {
    transports: [...new Set(cells.map(({ protocol }) => (isTcp(protocol) ? "tcp" : "udp")))],
    hasUploads: cells.some((settings) => catalog.workload.serving?.(settings).uploadFolder !== undefined),
  };
}

/** The authority's keys stay on this machine. */
async function ownHost(cleanUps: CleanUps): Promise<Host> {
  const ramdisk = makeCacheFolder("ramdisk");
  const namespaces = await createNamespaces(ramdisk, undefined, "machine");
  const host = new LocalHost(namespaces, ramdisk, splitCores(usableCores()).cores);
  cleanUps.push(() => host[Symbol.asyncDispose]());
  return host;
}

async function assemble(
  ends: RealEnds,
  opening: Opening,
  options: RealOptions,
  cleanUps: CleanUps,
): Promise<Omit<Lab, typeof Symbol.asyncDispose>> {
  const machines = await openMachines(ends, opening, cleanUps);
  const needs = needsOf(opening);
  const sides = await findPath(machines.sender, machines.receiver, ends, needs);
  const { cells } = opening;
  const sender = await openStation(machines.sender, sides.sender, cells, true);
  const receiver =
    machines.receiver &&
    sides.receiver &&
    (await openStation(machines.receiver, sides.receiver, cells, needs.hasUploads));
  const stations = receiver ? [sender, receiver] : [sender];
  const cards = new Map(stations.map(({ real, card }) => [real.end, card]));
  const pathRttMs = (await idleRttMs(sender.real, sender.side)) ?? sides.knockRttMs;
  const sshPorts = [...new Set([22, ...machines.all.flatMap(({ facts }) => facts.login?.port ?? [])])];
  const detour =
    ends.shape &&
    (await on(
      sender.real,
      `shaping ${ends.shape}`,
      openDetour(sender.real, sender.side, ends.shape, [...sshPorts, ...(options.controlPorts ?? [])]),
    ));
  for (const transport of detour ? needs.transports : []) {
    const cure = `With --shape, packets come in on a device named qg...i. Let the firewall of ${sender.real.place.name} accept qg+.`;
    await tryPort(sender.real, sender.side, receiver?.real, transport, cure);
  }
  const link = detour ? new RouterLink(sender.real.router) : undefined;
  const authority = await (options.authority ?? createAuthority)(await ownHost(cleanUps));
  for (const warning of bufferWarnings(opening.cells, receiver !== undefined))
    opening.progress.say(`warning: ${warning}`);

  const at = (end: End): Station => (end === "receiver" && receiver ? receiver : sender);
  const lend = originLender(authority, (_index, end) => at(end).side.address);
  const counted = receiver ?? sender;
  let configured: Levels = {};
  let cores = machines.placementOf({}).joined;
  let serverEnd: End = "sender";

  return {
    sender: sender.real.host,
    receiver: receiver?.real.host ?? noHost("quicgap runs nothing on the receiver"),
    get receiverAddress() {
      if (sender.side.peer === undefined) throw new Error("the receiver's address is unknown");
      return sender.side.peer.address;
    },
    rivalAddress: RIVAL_ADDRESS,
    trust: authority.trust,
    get cores() {
      return cores;
    },
    fidelityNotes: [
      ...shortcomings(machines, cards, pathRttMs, opening.cells),
      ...stations.flatMap(({ fidelityNotes }) => fidelityNotes),
    ],
    environment: environmentOf(machines, cards, pathRttMs),
    realNetwork: {
      senderDevice: detour || sender.side.device,
      peerAddress: sender.side.peer?.address,
      hasQueue: link !== undefined,
      get mergesBeforeCounting() {
        return counted.offloads.mergesBeforeCounting;
      },
      clockOf: (end) =>
        stations.find(({ real }) => real.end === end)?.clock() ?? { leadMs: 0, errorMs: Infinity },
      updateContent: () => sender.real.content.update(),
    },
    async origins(wanted, end = "sender") {
      serverEnd = end;
      return (await lend(wanted, end)).map((origin) => ({ ...origin, ownAddress: at(end).side.ownAddress }));
    },
    async configure(settings, plan) {
      configured = settings;
      const placement = machines.placementOf(settings);
      cores = placement.joined;
      await Promise.all(stations.map((each) => each.configure(settings, placement.on[each.real.end])));
      const live = link ? await on(sender.real, "shaping", link.configure(plan)) : liveLink(plan);
      return {
        ...live,
        async start() {
          for (const { real } of stations) real.agent.tell("imposeQuotas");
          await live.start();
        },
      };
    },
    async readBack() {
      const [ofSender = {}, ofReceiver = {}] = await Promise.all(
        stations.map((each) => each.read(configured)),
      );
      return { sender: ofSender, receiver: ofReceiver };
    },
    wireCounters: () => cardCounters(counted.real, counted.card),
    watchWire(expected) {
      const { address, ownAddress } = at(serverEnd).side;
      return watchWire(
        counted.real.host,
        expected,
        counted.side.device,
        counted === at(serverEnd) ? ownAddress : address,
      );
    },
    machineLoad: () => readMachineLoads(machines),
    queueDrops: async () => (link ? queueDrops(sender.real.router) : 0),
    async verify() {
      for (const real of machines.all) await on(real, "the lab", real.agent.call("verify"));
      await on(
        sender.real,
        "the lab",
        Promise.resolve().then(() => link?.verify()),
      );
    },
  };
}

/** Real hosts on their own network. Disposing of it, or losing it, puts all their settings back. */
export async function openRealLab(ends: RealEnds, opening: Opening, options: RealOptions = {}): Promise<Lab> {
  const cleanUps: CleanUps = [];
  const dispose = async (): Promise<void> => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  };
  try {
    // A spread would freeze `cores`.
    return Object.assign(await assemble(ends, opening, options, cleanUps), {
      [Symbol.asyncDispose]: dispose,
    });
  } catch (error) {
    await dispose();
    throw error instanceof ExplainedError
      ? error
      : new MachineError(`the lab could not be set up: ${messageOf(error)}`);
  }
}
