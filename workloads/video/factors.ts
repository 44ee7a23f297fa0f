import { type Factor, type Levels, settingOf } from "../../harness/study/factor.js";
import { durationFactor } from "../../harness/study/factor-kinds.js";

export const playbackFactor: Factor<number> = durationFactor({
  name: "duration",
  help: "how much video is played",
  defaults: ["1min"],
  minMs: 1000,
  maxMs: 3600e3,
  axisTitle: "duration (s)",
});

export const bufferFactor: Factor<number> = durationFactor({
  name: "buffer",
  help: "the buffer target: the player asks for a chunk when it would fit in this",
  defaults: ["20s"],
  minMs: 1000,
  maxMs: 600e3,
  axisTitle: "buffer target (s)",
});

export function secondsOf(settings: Levels, factor: Factor<number>): number {
  return settingOf(settings, factor) / 1000;
}
