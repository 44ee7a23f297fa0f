import { MachineError } from "../../errors.js";
import { LAB_LAYERS } from "../../machine/prepare.js";
import type { Levels } from "../../study/factor.js";
import type { Layer } from "../../toolbox/layer.js";
import { programsOf, schemaOf } from "../../trial/catalog.js";
import { sum } from "../../trial/reading.js";
import type { Opening } from "../../trial/venue.js";
import { unlessAborted } from "../../waiting.js";
import { splitCores, usableCores } from "../cores.js";
import type { End } from "../cpu-limit.js";
import { moveElsewhere } from "../elsewhere.js";
import { pinProcess } from "../local/local-cpus.js";
import { agentLayer } from "./agent-layer.js";
import { contentOf } from "./content-copy.js";
import { type RealPlacement, realPlacementOf } from "./cores.js";
import { type Facts, SYSCTLS, whereabouts } from "./facts.js";
import { install } from "./install.js";
import type { Place } from "./place.js";
import { on, type RealEnd, reachEnd } from "./real-end.js";

/** Those that only the end's own machine can tell whether it can give. */
export const FACTORS_OF: Readonly<Record<End, readonly string[]>> = {
  sender: ["sender-cpu", "tcp-cc"],
  receiver: ["receiver-cpu", "receiver-cores", "receiver-pin", "udp-buffer", "offloads", "gro"],
};

export type CleanUps = (() => unknown)[];

/** The hosts of a lab, claimed, with the toolbox and the content. */
export interface Machines {
  readonly sender: RealEnd;
  /** Absent where quicgap runs nothing there. */
  readonly receiver?: RealEnd;
  readonly all: readonly RealEnd[];
  placementOf(settings: Levels): RealPlacement;
}

function readsContent(end: End, { catalog, cells }: Opening): boolean {
  const { workload } = catalog;
  return (
    end === "sender" ||
    cells.some((settings) => workload.receiverReadsContent?.(settings, programsOf(catalog, settings).client))
  );
}

/** Not those that only make the content, nor the other end's browser. */
function layersAt(end: End, { catalog, cells, layers }: Opening): Layer[] {
  const ofPrograms = cells.flatMap((settings) => {
    const { client, server } = programsOf(catalog, settings);
    const isUpload = catalog.workload.serving?.(settings).uploadFolder !== undefined;
    return (isUpload ? [client, server] : [end === "sender" ? server : client]).map((each) =>
      each.layer(settings),
    );
  });
  const ofProbes = layers.filter((layer) => catalog.probes.some((probe) => probe.layer === layer));
  return [...LAB_LAYERS, agentLayer, ...ofPrograms, ...(end === "sender" ? ofProbes : [])].flatMap(
    withParents,
  );
}

/** They share their files with it, so they add nothing to a copy. */
function withParents(layer: Layer): Layer[] {
  return layer.parent ? [...withParents(layer.parent), layer] : [layer];
}

async function requireFactors({ end, place, agent }: RealEnd, cells: readonly Levels[]): Promise<void> {
  for (const settings of cells.filter((cell) => FACTORS_OF[end].some((name) => name in cell))) {
    const reason = await agent.call("whyNot", settings, FACTORS_OF[end]);
    if (reason !== undefined) throw new MachineError(`${place.name} cannot run the study: ${reason}`);
  }
}

export async function openMachines(
  places: { readonly sender: Place; readonly receiver?: Place },
  opening: Opening,
  cleanUps: CleanUps,
): Promise<Machines> {
  const { contentFolder, progress, stop, cells } = opening;
  const contentBytes = sum(
    [...contentOf(contentFolder).values()].map((file) => (file.isHole ? 0 : file.sizeBytes)),
  );
  const reach = async (end: End, place: Place): Promise<RealEnd> => {
    await install(
      place,
      layersAt(end, opening),
      readsContent(end, opening) ? contentBytes : 0,
      progress,
      stop,
    );
    const real = await reachEnd(end, place, contentFolder, progress);
    cleanUps.push(() => real[Symbol.asyncDispose]());
    return real;
  };
  const sender = await reach("sender", places.sender);
  const receiver = places.receiver && (await reach("receiver", places.receiver));
  if (receiver?.facts.whereabouts.network === sender.facts.whereabouts.network) {
    throw new MachineError(
      `${sender.place.name} and ${receiver.place.name} are the same machine`,
      "Without --sender and --receiver, quicgap makes a link on one machine.",
    );
  }
  const all = receiver ? [sender, receiver] : [sender];
  const tryPlacement = (settings: Levels) => realPlacementOf(settings, sender.facts, receiver?.facts);
  const placementOf = (settings: Levels): RealPlacement => {
    const placement = tryPlacement(settings);
    if (typeof placement === "string") throw new MachineError(`${receiver?.place.name}: ${placement}`);
    return placement;
  };
  // Two runs that want the same two hosts take them in the same order, and so do not wait for each other for ever.
  const byName = (a: RealEnd, b: RealEnd): number =>
    a.facts.whereabouts.network.localeCompare(b.facts.whereabouts.network);
  for (const real of [...all].sort(byName)) {
    await requireFactors(real, cells);
    await unlessAborted(real.claim(placementOf({}).on[real.end], layersAt(real.end, opening)), stop);
  }
  // Read again, since the run that this one waited for had them changed.
  const sysctls: Record<string, string | undefined> = {};
  const ends: Partial<Record<End, Facts>> = {};
  for (const { end, agent } of all) {
    const facts = await agent.call("facts");
    ends[end] = facts;
    for (const name of SYSCTLS[end]) sysctls[name] = facts.sysctls[name];
  }
  const moved = moveElsewhere({ sysctls, ends, placementOf: (settings) => placementOf(settings).joined });
  cleanUps.push(() => moved[Symbol.dispose]());
  const reason = cells.map(schemaOf(opening.catalog).unsupported).find(Boolean);
  if (reason)
    throw new MachineError(
      `${all.map(({ place }) => place.name).join(" and ")} cannot run the study: ${reason}`,
    );
  if (receiver?.facts.whereabouts.kernel === whereabouts().kernel) {
    await pinProcess(process.pid, splitCores(usableCores()).cores.harness);
    cleanUps.push(() => pinProcess(process.pid, usableCores().flat()));
  }
  for (const real of all.filter(({ end }) => contentFolder !== undefined && readsContent(end, opening))) {
    await progress.step(`copying the content to ${real.place.name}`, () =>
      unlessAborted(on(real, "copying the content", real.content.update()), stop),
    );
  }
  return { sender, receiver, all, placementOf };
}
