import { release } from "node:os";
import { rivalCountOf } from "../fairness/factors.js";
import { fromLink, packetFile, wirePacketsOfSender } from "../probes/packets.js";
import type { Evidence } from "../results/evidence.js";
import type { Disclosure } from "../results/run.js";
import type { Cure, Effect, Factor, Levels } from "../study/factor.js";
import { choiceFactor } from "../study/factor-kinds.js";
import { isTunnelled } from "../tunnel/factors.js";
import { ENDS, type End } from "./cpu-limit.js";
import { isTcp } from "./protocol.js";
import { judgeReadBack, type ReadBack } from "./read-back.js";

const OFFLOADS = ["tso", "gso", "gro"] as const;
type Offload = (typeof OFFLOADS)[number];

/** By ethtool's long names. */
export const FEATURES = {
  tso: ["tcp-segmentation-offload"],
  gso: ["generic-segmentation-offload", "tx-udp-segmentation"],
} as const;
const SWITCHES = { tso: ["tso"], gso: ["gso", "tx-udp-segmentation"], gro: ["gro"] } as const;
/** Counters are not all read at one instant, and the receiver's ring holds 256 packets. */
const SLACK_PACKETS = 300;

/** Its own factor comes before `offloads`. */
export function isOn(settings: Levels, offload: Offload): boolean {
  return (settings[offload] ?? settings.offloads) !== "off";
}

/** For `ethtool --offload DEVICE`. */
export function segmentationSwitches(settings: Levels): string[] {
  return (["tso", "gso"] as const).flatMap((offload) =>
    SWITCHES[offload].flatMap((name) => [name, isOn(settings, offload) ? "on" : "off"]),
  );
}

/** A veth device loses its receive thread with `gro off`, so GRO stays on and is allowed to merge nothing. */
export function groMaxBytes(settings: Levels): number {
  return isOn(settings, "gro") ? 65_536 : 0;
}

function bearsOn(offload: Offload, settings: Levels): boolean {
  const isTcpOnWire = isTcp(settings.protocol) && !isTunnelled(settings);
  return offload === "gro" || (offload === "tso") === isTcpOnWire;
}

function statesOf(saved: ReadBack, offload: Offload): (boolean | undefined)[] {
  const { groMaxBytes: bytes } = saved.receiver;
  if (offload === "gro") return [bytes === undefined ? undefined : bytes > 0];
  const lacks = (end: End, name: string): boolean =>
    saved[end].lacking?.includes(offload === "tso" ? "tx-tcp-segmentation" : name) ?? false;
  return ENDS.flatMap((end) =>
    FEATURES[offload].flatMap((name) => (lacks(end, name) ? [] : [saved[end].features?.[name]])),
  );
}

function effectOf(offloads: readonly Offload[], settings: Levels, evidence: Evidence): Effect {
  const packets = packetFile.read(evidence);
  return judgeReadBack(evidence, (saved) => {
    if (packets === undefined) return undefined;
    const { wire, sender, receiver } = packets;
    const sent = sender.DeviceSentPackets ?? 0;
    const received = fromLink(receiver);
    const found = offloads.map((offload) => {
      const wanted = isOn(settings, offload);
      const isSet = statesOf(saved, offload).every((state) => state === wanted);
      const [handled, carried] =
        offload === "gro" ? [received, wire.packets] : [sent, wirePacketsOfSender(packets)];
      const areSingle = handled >= 0.9 * carried - SLACK_PACKETS;
      // With GSO off, the rivals' TCP still leaves in trains.
      const isHidden = offload === "gso" && rivalCountOf(settings) > 0;
      return {
        holds: isSet && (wanted || areSingle || isHidden || !bearsOn(offload, settings)),
        state: `${offload.toUpperCase()} was ${isSet ? "" : "not "}${wanted ? "on" : "off"}`,
      };
    });
    return {
      holds: found.every(({ holds }) => holds),
      seen: `${found.map(({ state }) => state).join(", ")}; ${wire.packets} packets on the wire left the sender as ${sent} and reached the receiver's stack as ${received}`,
    };
  });
}

function whyNoGroOff(settings: Levels): string | undefined {
  const [major = 0, minor = 0] = release().split(".").map(Number);
  const isOld = major < 5 || (major === 5 && minor < 17);
  return isOld && !isOn(settings, "gro") ? "turning GRO off in the lab needs Linux 5.17 or later" : undefined;
}

function cure(offload: Offload, settings: Levels, cause: string): Cure[] {
  const end = offload === "gro" ? "receiver" : "sender";
  if (cause !== `${end}-cpu` || isOn(settings, offload) || !bearsOn(offload, settings)) return [];
  const line = `ethtool --offload eth0 ${SWITCHES[offload].map((name) => `${name} on`).join(" ")}`;
  return [{ level: "on", where: `a root shell on the ${end}, with its own device for eth0`, line }];
}

function switchFactor(name: string, title: string, help: string): Factor {
  const choices = { on: `${title} on`, off: `${title} off` };
  return { ...choiceFactor({ name, help, choices, defaults: [] }), unsupported: whyNoGroOff };
}

const HELP: Readonly<Record<Offload, string>> = {
  tso: "whether the ends' devices take TCP's packets in trains; overrides --offloads",
  gso: "whether generic segmentation is on, and the ends' devices take UDP's trains; overrides --offloads",
  gro: "whether the receiver merges packets before its stack; overrides --offloads",
};

export const offloadFactors: readonly Factor[] = [
  {
    ...switchFactor("offloads", "offloads", "TSO, GSO and GRO together, at both ends; by default on"),
    effect: (settings, evidence) => effectOf(OFFLOADS, settings, evidence),
  },
  ...OFFLOADS.map(
    (offload): Factor => ({
      ...switchFactor(offload, offload.toUpperCase(), HELP[offload]),
      effect: (settings, evidence) => effectOf([offload], settings, evidence),
      cures: (settings, { cause }) => cure(offload, settings, cause),
    }),
  ),
];

export function discloseOffloads(settings: Levels): Disclosure {
  const notes: string[] = [];
  if (!isOn(settings, "tso") || !isOn(settings, "gso"))
    notes.push(
      "With TSO or GSO off, TCP and the server still build trains of packets, which the kernel cuts just before the device. The link then has more to do, on the sender's cores.",
    );
  if (!isOn(settings, "gro"))
    notes.push(
      "GRO is turned off by letting it merge nothing (gro_max_size 0), which keeps the receive thread.",
    );
  return { notes };
}
