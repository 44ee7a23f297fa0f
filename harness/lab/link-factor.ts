import { type Factor, type Levels, settingOf } from "../study/factor.js";
import { rateFactor } from "../study/factor-kinds.js";
import type { LinkSource } from "./link-source.js";

export const linkFactor: Factor<number> = rateFactor({
  name: "link",
  help: "the rate towards the receiver, Ethernet headers included",
  defaults: ["1gbit"],
  minBps: 100e3,
  maxBps: 100e9,
  axisTitle: "link rate (Mbit/s)",
});

/** `link`, and the factors that say how its files are read. */
export const linkSourceFactors: readonly Factor[] = [linkFactor];

export function linkSourceOf(settings: Levels): LinkSource {
  const rate = settingOf(settings, linkFactor);
  return { label: linkFactor.label(rate), rate };
}

export function isTraceLink(settings: Levels): boolean {
  return settings.link !== undefined && typeof linkSourceOf(settings).rate !== "number";
}
