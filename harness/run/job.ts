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
  const schema = schemaOf(catalog);
  return { study, catalog, schema, plan: planStudy(study, schema) };
}

export function layersOf({ catalog, plan }: Job): Layer[] {
  const layers = plan.cells.flatMap(({ settings }) =>
    Object.values(programsOf(catalog, settings)).map((program) => program.layer(settings)),
  );
  return [...new Set(layers)];
}
