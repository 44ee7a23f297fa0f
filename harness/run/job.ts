import type { Probe } from "../probes/probe.js";
import { schemaForStudies } from "../study/families.js";
import type { Plan } from "../study/plan.js";
import { planStudy } from "../study/planning.js";
import { extraPurposesOf } from "../study/purposes.js";
import type { Schema, Study } from "../study/study.js";
import type { Layer } from "../toolbox/layer.js";
import { type Catalog, programsOf, schemaOf } from "../trial/catalog.js";

/** A study, spelled out, with the plug-ins that can run it. */
export interface Job {
  readonly study: Study;
  readonly catalog: Catalog;
  readonly schema: Schema;
  readonly plan: Plan;
}

export function probesFor({ probes }: Catalog, purpose: string | undefined): Probe[] {
  return probes.filter((probe) => probe.purpose === purpose);
}

/** Without the metrics of extra trials, which enter no comparison. */
export function measuredSchemaOf(catalog: Catalog): Schema {
  return schemaOf({ ...catalog, probes: probesFor(catalog, undefined) });
}

/** With the factors that the study names, and the metrics of its extra trials apart from the measured ones. */
export function schemaOfStudy(study: Study, catalog: Catalog): Schema {
  const extra = extraPurposesOf(study).map((purpose) => [
    purpose,
    probesFor(catalog, purpose).flatMap(({ metrics }) => metrics),
  ]);
  return {
    ...schemaForStudies(measuredSchemaOf(catalog), study),
    ...(extra.length > 0 && { extraMetrics: Object.fromEntries(extra) }),
  };
}

export function jobOf(study: Study, catalog: Catalog): Job {
  const schema = schemaOfStudy(study, catalog);
  return { study, catalog, schema, plan: planStudy(study, schema) };
}

export function layersOf({ study, catalog, plan }: Job): Layer[] {
  const layers = plan.cells.flatMap(({ settings }) => [
    ...Object.values(programsOf(catalog, settings)).map((program) => program.layer(settings)),
    ...(catalog.workload.layers?.(settings) ?? []),
  ]);
  const probes = [undefined, ...extraPurposesOf(study)].flatMap((purpose) => probesFor(catalog, purpose));
  return [...new Set([...layers, ...probes.flatMap(({ layer }) => layer ?? [])])];
}
