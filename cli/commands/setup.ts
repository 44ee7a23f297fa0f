import { claimMachine, prepareMachine } from "../../harness/machine/prepare.js";
import { jobOf, layersOf } from "../../harness/run/job.js";
import { unknownName } from "../../harness/study/nearest.js";
import { cacheHome } from "../../harness/toolbox/cache.js";
import { isBuilt, type Layer } from "../../harness/toolbox/layer.js";
import { builtInStudy, FIRST_STUDY } from "../built-in-studies.js";
import { catalogFor } from "../catalog.js";
import { watchForInterruption } from "../interruption.js";
import { printResult } from "../output.js";
import type { JsonFlag } from "../program.js";
import { terminalProgress } from "../terminal-progress.js";
import { allLayers, defaultLayerOf, programs } from "../toolbox-layers.js";

function layerNamed(name: string): Layer {
  const program = programs.find((candidate) => candidate.name === name);
  if (program) return defaultLayerOf(program);
  throw unknownName(
    "client or server",
    name,
    programs.map((each) => each.name),
  );
}

function firstLayers(): Layer[] {
  const study = builtInStudy(FIRST_STUDY);
  return layersOf(jobOf(study, catalogFor(study.workload)));
}

export async function setupCommand(
  names: readonly string[],
  { all, json }: JsonFlag & { all?: boolean },
): Promise<void> {
  const named = names.map(layerNamed);
  const layers = all ? allLayers() : named.length > 0 ? named : firstLayers();
  const stop = watchForInterruption();
  using _machine = await claimMachine(terminalProgress, stop);
  await prepareMachine(layers, terminalProgress, stop);
  const built = allLayers()
    .filter(isBuilt)
    .map(({ name }) => name);
  printResult(
    json,
    { home: cacheHome(), layers: built },
    () => `The toolbox in ${cacheHome()} has ${built.join(", ")}.`,
  );
}
