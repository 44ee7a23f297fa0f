import { type Factor, type Levels, settingOf } from "../../harness/study/factor.js";
import { bytesFactor, choiceFactor, countFactor } from "../../harness/study/factor-kinds.js";

export const sizeFactor: Factor<number> = bytesFactor({
  name: "size",
  help: "the bytes to download, all connections together",
  defaults: ["100MB"],
  minBytes: 1,
  maxBytes: 10 * 2 ** 30,
  axisTitle: "size (MB)",
});

export const parallelFactor: Factor<number> = countFactor({
  name: "parallel",
  help: "connections at once, each for an equal part of the size",
  defaults: ["1"],
  min: 1,
  max: 32,
  axisTitle: "connections",
});

export const browserDownloadFactor: Factor<"manager" | "fetch"> = choiceFactor({
  name: "browser-download",
  help: "a browser saves the file with its download manager, or a page reads it as a fetch() stream",
  choices: { manager: "download manager", fetch: "fetch() stream" },
  defaults: ["manager"],
});

/** The bytes of each connection. They add up to the size and differ by one at most. */
export function partSizes(settings: Levels): number[] {
  const bytes = settingOf(settings, sizeFactor);
  const count = settingOf(settings, parallelFactor);
  return Array.from(
    { length: count },
    (_, index) => Math.floor(bytes / count) + (index < bytes % count ? 1 : 0),
  );
}
