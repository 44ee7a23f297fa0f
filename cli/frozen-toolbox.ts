import { claimMachine } from "../harness/machine/prepare.js";
import { roughBytes } from "../harness/rough.js";
import { cacheHome } from "../harness/toolbox/cache.js";
import { exportLayers } from "../harness/toolbox/frozen/export.js";
import { cureForUnfit, type Fate, importLayers, namesWith } from "../harness/toolbox/frozen/import.js";
import { makerOf } from "../harness/toolbox/frozen/manifest.js";
import type { Layer } from "../harness/toolbox/layer.js";
import { watchForInterruption } from "./interruption.js";
import { columns, printResult } from "./output.js";
import { shownPath } from "./paths.js";
import { terminalProgress } from "./terminal-progress.js";
import { allLayers } from "./toolbox-layers.js";

const FATES: Readonly<Record<Fate, string>> = {
  imported: "imported",
  replaced: "imported, in place of another build",
  present: "was there already",
  unfit: "left out: of another recipe",
};

/** The caller has claimed the machine. */
export async function exportToolbox(
  layers: readonly Layer[],
  path: string,
  json: boolean | undefined,
  stop: AbortSignal,
): Promise<void> {
  const { manifest, bytes, sha256 } = await terminalProgress.step("packing the toolbox", () =>
    exportLayers(layers, path, stop),
  );
  const names = layers.map(({ name }) => name);
  printResult(json, { home: cacheHome(), layers: names, file: path, bytes, sha256, manifest }, () =>
    [
      `${shownPath(path)} (${roughBytes(bytes)}) has ${names.join(", ")}.`,
      `It fits ${makerOf(manifest)} on ${manifest.architecture}. Its SHA-256 is ${sha256}.`,
    ].join("\n"),
  );
}

export async function importToolbox(path: string, mayReplace: boolean, json?: boolean): Promise<void> {
  const stop = watchForInterruption();
  using _machine = await claimMachine(terminalProgress, stop);
  const order = { path, known: allLayers(), mayReplace };
  const { manifest, layers, sha256 } = await importLayers(order, terminalProgress, stop);
  const unfit = namesWith(layers, "unfit");
  if (unfit !== "")
    terminalProgress.say(
      `warning: these layers do not fit this quicgap's recipes: ${unfit}. A study that needs one builds it anew, with today's versions.\n  ${cureForUnfit(manifest)}`,
    );
  const fates = Object.fromEntries(layers.map(({ name, fate }) => [name, fate]));
  printResult(json, { home: cacheHome(), file: path, sha256, fates, manifest }, () =>
    [
      `${shownPath(path)} was exported on ${manifest.exportedAt.slice(0, 10)} by ${makerOf(manifest)}. Its SHA-256 is ${sha256}.`,
      `In ${cacheHome()}:`,
      columns(layers.map(({ name, fate }) => [name, FATES[fate]])),
    ].join("\n"),
  );
}
