import { schemaForStudies } from "../study/families.js";
import type { Plan } from "../study/plan.js";
import { planStudy } from "../study/planning.js";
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

export function jobOf(study: Study, catalog: Catalog): Job {
  const schema = schemaForStudies(schemaOf(catalog), study);
  return { study, catalog, schema, plan: planStudy(study, schema) };
}

export function layersOf({ catalog, plan }: Job): Layer[] {
  const layers = plan.cells.flatMap(({ settings }) => [
    ...Object.values(programsOf(catalog, settings)).map((program) => program.layer(settings)),
    ...(catalog.workload.layers?.(settings) ?? []),
  ]);
  return [...new Set(layers)];
}
