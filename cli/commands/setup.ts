import { InputError } from "../../harness/errors.js";
import { claimMachine, LAB_LAYERS, prepareMachine } from "../../harness/machine/prepare.js";
import { jobOf, layersOf } from "../../harness/run/job.js";
import { unknownName } from "../../harness/study/nearest.js";
import { cacheHome } from "../../harness/toolbox/cache.js";
import { requireFreeArchivePath } from "../../harness/toolbox/frozen/export.js";
import { isBuilt, type Layer } from "../../harness/toolbox/layer.js";
import { builtInStudy, FIRST_STUDY } from "../built-in-studies.js";
import { catalogFor } from "../catalog.js";
import { exportToolbox, importToolbox } from "../frozen-toolbox.js";
import { watchForInterruption } from "../interruption.js";
import { printResult } from "../output.js";
import { userPath } from "../paths.js";
import type { JsonFlag } from "../program.js";
import { terminalProgress } from "../terminal-progress.js";
import { allLayers, defaultLayerOf, programs } from "../toolbox-layers.js";

export interface SetupFlags extends JsonFlag {
  readonly all?: boolean;
  readonly export?: string;
  readonly import?: string;
  readonly replace?: boolean;
}

function layerNamed(name: string): Layer {
  const program = programs.find((candidate) => candidate.name === name);
  if (program) return defaultLayerOf(program);
  throw unknownName("client or server", name, [...new Set(programs.map((each) => each.name))]);
}

function firstLayers(): Layer[] {
  const study = builtInStudy(FIRST_STUDY);
  return layersOf(jobOf(study, catalogFor(study.workload)));
}

/** An export freezes the toolbox as it is, so it adds nothing to one that exists, and needs no network. */
export function unnamedLayers({ all, export: archive }: SetupFlags): readonly Layer[] {
  if (all) return allLayers();
  return archive !== undefined && LAB_LAYERS.every(isBuilt) ? [] : firstLayers();
}

export async function setupCommand(names: readonly string[], flags: SetupFlags): Promise<void> {
  const { all, json, replace = false } = flags;
  if (flags.import !== undefined) {
    if (names.length > 0 || all || flags.export !== undefined)
      throw new InputError("--import takes the whole file, and goes with no program, --all or --export");
    return importToolbox(userPath(flags.import), replace, json);
  }
  if (replace) throw new InputError("--replace needs --import");
  const named = names.map(layerNamed);
  const layers = named.length > 0 && !all ? named : unnamedLayers(flags);
  const archive = flags.export === undefined ? undefined : userPath(flags.export);
  if (archive !== undefined) requireFreeArchivePath(archive);
  const stop = watchForInterruption();
  using _machine = await claimMachine(terminalProgress, stop);
  await prepareMachine(layers, terminalProgress, stop);
  if (archive !== undefined) {
    const frozen = named.length > 0 ? [...LAB_LAYERS, ...layers] : allLayers().filter(isBuilt);
    return exportToolbox([...new Set(frozen)], archive, json, stop);
  }
  const built = allLayers()
    .filter(isBuilt)
    .map(({ name }) => name);
  printResult(
    json,
    { home: cacheHome(), layers: built },
    () => `The toolbox in ${cacheHome()} has ${built.join(", ")}.`,
  );
}
