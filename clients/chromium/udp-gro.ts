import type { Bottleneck } from "../../harness/bottleneck/cause.js";
import { trainsEffect } from "../../harness/probes/udp-trains.js";
import type { Evidence } from "../../harness/results/evidence.js";
import type { Cure, Effect, Factor, Levels } from "../../harness/study/factor.js";
import { choiceFactor } from "../../harness/study/factor-kinds.js";
import { listEffect } from "./command-lines.js";

const READ_MULTIPLE = "QuicUseReadMultiple";
const GRO = "EnableUdpGro";

/** The cure, where Chromium's work on QUIC's packets is the limit. */
export function cpuCure(settings: Levels, { cause }: Bottleneck, level: string, line: string): Cure[] {
  const helps = settings.client === "chromium" && settings.protocol === "h3" && cause === "receiver-cpu";
  return helps ? [{ level, where: "Chromium's command line", line }] : [];
}

function listFor(level: string): string {
  return level === "on" ? "enable-features" : "disable-features";
}

function featureEffect(evidence: Evidence, feature: string, level = "off"): Effect {
  // Chromium disables a feature that is in both lists.
  const disabled = listEffect(evidence, listFor("off"), [feature]);
  if (level === "off") return disabled;
  return disabled.holds ? { ...disabled, holds: false } : listEffect(evidence, listFor("on"), [feature]);
}

export const udpGroFactor: Factor<"on" | "off"> = {
  ...choiceFactor({
    name: "chromium.udpGro",
    help: "whether Chromium reads QUIC's packets in trains, with UDP GRO and batched reads",
    choices: { on: "UDP GRO on", off: "UDP GRO off" },
    defaults: [],
  }),
  effect(settings, evidence) {
    if (settings.protocol !== "h3") return undefined;
    const level = settings[udpGroFactor.name];
    return trainsEffect(evidence, "receiver", level === "on") ?? featureEffect(evidence, GRO, level);
  },
  cures: (settings, bottleneck) =>
    settings[udpGroFactor.name] === "on" || settings[batchedReadsFactor.name] === "off"
      ? []
      : cpuCure(settings, bottleneck, "on", `--enable-features=${READ_MULTIPLE},${GRO}`),
};

export const batchedReadsFactor: Factor<"on" | "off"> = {
  ...choiceFactor({
    name: "chromium.batchedReads",
    help: "whether Chromium reads many of QUIC's packets in one system call",
    choices: { on: "batched reads on", off: "batched reads off" },
    defaults: [],
  }),
  unsupported: (settings) =>
    settings[batchedReadsFactor.name] === "off" && settings[udpGroFactor.name] === "on"
      ? "Chromium uses UDP GRO only with batched reads"
      : undefined,
  effect: (settings, evidence) =>
    settings.protocol === "h3"
      ? featureEffect(evidence, READ_MULTIPLE, settings[batchedReadsFactor.name])
      : undefined,
  cures: (settings, bottleneck) =>
    settings[batchedReadsFactor.name] === "on" || settings[udpGroFactor.name] === "on"
      ? []
      : cpuCure(settings, bottleneck, "on", `--enable-features=${READ_MULTIPLE}`),
};

export function readFlags(settings: Levels): string[] {
  const gro = settings[udpGroFactor.name];
  const batched = settings[batchedReadsFactor.name] ?? gro;
  return [
    ...(batched ? [`--${listFor(batched)}=${READ_MULTIPLE}`] : []),
    ...(gro ? [`--${listFor(gro)}=${GRO}`] : []),
  ];
}
