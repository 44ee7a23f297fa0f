import { recorderLayer } from "../clients/chromium/outside.js";
import { agentLayer } from "../harness/lab/remote/agent-layer.js";
import { VM_LAYERS } from "../harness/lab/vm/layers.js";
import { LAB_LAYERS } from "../harness/machine/prepare.js";
import type { Layer } from "../harness/toolbox/layer.js";
import type { Program } from "../harness/trial/plugin.js";
import { catalogs, clients, servers } from "./catalog.js";

export const programs: readonly Program[] = [...servers, ...clients];

function defaultSettings({ factors }: Program): Record<string, string> {
  return Object.fromEntries(
    factors.flatMap(({ name, defaults }) => defaults.slice(0, 1).map((level) => [name, level])),
  );
}

export function defaultLayerOf(program: Program): Layer {
  return program.layer(defaultSettings(program));
}

/** Those of the lab, of the workloads and probes, and of every program under each choice of each of its own factors. */
export function allLayers(): Layer[] {
  const variants = programs.flatMap((program) => [
    defaultLayerOf(program),
    ...program.factors.flatMap(({ name, choices = [] }) =>
      choices.map((level) => program.layer({ ...defaultSettings(program), [name]: level })),
    ),
  ]);
  const ofWorkloads = catalogs.flatMap(({ workload }) => workload.layers?.({}) ?? []);
  const ofProbes = catalogs.flatMap(({ probes }) => probes.flatMap(({ layer }) => layer ?? []));
  return [
    ...new Set([
      ...LAB_LAYERS,
      ...variants,
      ...ofWorkloads,
      ...ofProbes,
      recorderLayer,
      agentLayer,
      ...VM_LAYERS,
    ]),
  ];
}
