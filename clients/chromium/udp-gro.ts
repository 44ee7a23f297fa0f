import { trainsEffect } from "../../harness/probes/udp-trains.js";
import { type Factor, type Levels, optionalSettingOf } from "../../harness/study/factor.js";
import { choiceFactor } from "../../harness/study/factor-kinds.js";

const ON_FLAG = "--enable-features=QuicUseReadMultiple,EnableUdpGro";

export const udpGroFactor: Factor<"on" | "off"> = {
  ...choiceFactor({
    name: "chromium.udpGro",
    help: "whether Chromium reads QUIC's packets in trains, with UDP GRO and batched reads",
    choices: { on: "UDP GRO on", off: "UDP GRO off" },
    defaults: [],
  }),
  effect: (settings, evidence) =>
    settings.protocol === "h3" ? trainsEffect(evidence, "receiver", isOn(settings)) : undefined,
  cures: (settings, { cause }) =>
    settings.client === "chromium" &&
    settings.protocol === "h3" &&
    cause === "receiver-cpu" &&
    !isOn(settings)
      ? [{ level: "on", where: "Chromium's command line", line: ON_FLAG }]
      : [],
};

function isOn(settings: Levels): boolean {
  return optionalSettingOf(settings, udpGroFactor) === "on";
}

/** Puppeteer merges these lists of features with its own and the others given. */
export function udpGroFlags(settings: Levels): string[] {
  if (settings[udpGroFactor.name] === undefined) return [];
  return [isOn(settings) ? ON_FLAG : "--disable-features=QuicUseReadMultiple,EnableUdpGro"];
}
