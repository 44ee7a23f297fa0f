import { isIPv4 } from "node:net";
import { InputError } from "../../errors.js";
import { rivalCountOf } from "../../fairness/factors.js";
import type { Disclosure, Ends } from "../../results/run.js";
import { hookFactors } from "../../scripts/hooks.js";
import type { Levels } from "../../study/factor.js";
import { parseInputLevel } from "../../study/input-level.js";
import type { BuildFactor } from "../../study/input-program.js";
import { quoted } from "../../study/quoted.js";
import { type Catalog, programsOf } from "../../trial/catalog.js";
import type { Program } from "../../trial/plugin.js";
import type { Venue, VenueFlag, VenueKind } from "../../trial/venue.js";
import { isTunnelled } from "../../tunnel/factors.js";
import { linkOf } from "../link.js";
import { agentLayer } from "./agent-layer.js";
import { FACTORS_OF } from "./machines.js";
import { parsePlace, THIS_MACHINE } from "./place.js";
import { openRealLab, type RealEnds, type RealOptions } from "./real-lab.js";

export const REAL_FLAGS: readonly VenueFlag[] = [
  {
    name: "shape",
    value: "interface",
    help: "the sender's interface on which to make the study's link; without it, none is shaped",
  },
  {
    name: "sender-address",
    value: "ipv4",
    help: "where the receiver reaches the sender, if not where SSH does",
  },
  {
    name: "receiver-address",
    value: "ipv4",
    help: "where the sender sees the receiver, if that cannot be found",
  },
];

function addressIn(ends: Ends, flag: string): string | undefined {
  const text = ends[flag];
  if (text === undefined || isIPv4(text)) return text;
  throw new InputError(`--${flag} ${quoted(text)} is no IPv4 address`);
}

/** Undefined unless the sender is a real host. The receiver is absent if it is none. */
export function realEndsOf(ends: Ends): RealEnds | undefined {
  const sender = parsePlace(ends.sender ?? "local");
  if (sender === undefined) return undefined;
  const { shape } = ends;
  if (shape !== undefined && !/^\w[\w.@-]{0,14}$/.test(shape))
    throw new InputError(
      `--shape ${quoted(shape)} is not the name of an interface`,
      "For example: --shape eth1",
    );
  return {
    sender,
    receiver: parsePlace(ends.receiver ?? "local"),
    shape,
    senderAddress: addressIn(ends, "sender-address"),
    receiverAddress: addressIn(ends, "receiver-address"),
  };
}

function isUsers(program: Program, settings: Levels): boolean {
  const isOwnBuild = (factor: Partial<BuildFactor<unknown>>): boolean => factor.isOwn?.(settings) ?? false;
  return program.isUsers === true || program.factors.some((factor) => isOwnBuild(factor as object));
}

function whyNoLink({ shape }: RealEnds, settings: Levels): string | undefined {
  const link = linkOf(settings);
  if (link.pathMtu !== undefined) return "a path MTU needs the lab on one machine";
  const isImpaired =
    link.longestRttMs + link.lossShare + link.reorderShare > 0 || link.uplinkBps !== undefined;
  const hasQueue = "queue" in settings;
  return shape === undefined && (!link.isUnshaped || isImpaired || hasQueue)
    ? "that link needs --shape with the sender's interface; the network as it is, is the link unshaped"
    : undefined;
}

function unsupported(ends: RealEnds, settings: Levels, catalog: Catalog): string | undefined {
  if (catalog.isOutside) return "--url is fetched from the machine that quicgap runs on";
  if (catalog.workload.isBareTcp || isTunnelled(settings)) return "tunnels need the lab on one machine";
  if (rivalCountOf(settings) > 0) return "rivals need the lab on one machine";
  const { client, server } = programsOf(catalog, settings);
  const hasHook = hookFactors.some(({ name }) => parseInputLevel(settings[name] ?? "") !== undefined);
  if (hasHook || [client, server].some((program) => isUsers(program, settings)))
    return "your own scripts and builds run only in the lab on one machine";
  if (!server.tellsNamesApart && !catalog.workload.replay && catalog.workload.origins(settings, "") !== 1)
    return `a real host has one address, on which ${server.name} serves only one origin`;
  return whyNoLink(ends, settings);
}

function disclose({ shape }: RealEnds): Disclosure {
  return {
    notes: [
      shape === undefined
        ? "The ends are real hosts, and the link is their network as it is."
        : "The ends are real hosts. The link is made inside the sender, ahead of its card, and the network's own delay and loss add to it.",
      "Packet counts are those of the whole host and card, so they include other traffic, and SSH if it takes the same way.",
    ],
  };
}

export function realVenue(ends: Ends, real: RealEnds, options?: RealOptions): Venue {
  return {
    ends,
    layers: [agentLayer],
    ...(real.shape === undefined && { defaults: { link: "unshaped" } }),
    judgesLater: Object.values(FACTORS_OF).flat(),
    whyNoExtraTrials: (purpose) => (purpose === "profile" ? "that needs the lab on one machine" : undefined),
    unsupported: (settings, catalog) => unsupported(real, settings, catalog),
    disclose: () => disclose(real),
    open: (opening) => openRealLab(real, opening, options),
  };
}

const FORMS = ["ssh://HOST", "local"];

export const realHosts: VenueKind = {
  forms: { sender: FORMS, receiver: FORMS },
  flags: REAL_FLAGS,
  venueOf(ends) {
    const real = realEndsOf(ends);
    if (real?.receiver === undefined) return undefined;
    if (real.sender === THIS_MACHINE && real.receiver === THIS_MACHINE)
      throw new InputError(
        "both ends are this machine",
        "Leave --sender and --receiver out, and quicgap makes a link on it.",
      );
    return realVenue(ends, real);
  },
};
