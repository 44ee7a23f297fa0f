import type { Probe } from "../probes/probe.js";
import type { Share } from "../shards/shard.js";
import { setsOf } from "../study/cells.js";
import type { Factor } from "../study/factor.js";
import { schemaForStudies } from "../study/families.js";
import type { Metric } from "../study/metric.js";
import type { Plan } from "../study/plan.js";
import { planStudy } from "../study/planning.js";
import { extraPurposesOf } from "../study/purposes.js";
import type { Schema, Study } from "../study/study.js";
import { hasFactor } from "../study/variant.js";
import type { Layer } from "../toolbox/layer.js";
import { quicheLayer } from "../toolbox/quiche-layer.js";
import { type Catalog, catalogOf, programMetrics, programsOf, schemaOf } from "../trial/catalog.js";
import { isTunnelled } from "../tunnel/factors.js";

/** A study, spelled out, with the plug-ins that can run it. */
export interface Job {
  readonly study: Study;
  readonly catalog: Catalog;
  readonly schema: Schema;
  readonly plan: Plan;
  /** Present for a shard, which runs these trials alone. */
  readonly share?: Share;
}

export function probesFor({ probes }: Catalog, purpose: string | undefined): Probe[] {
  return probes.filter((probe) => probe.purpose === purpose);
}

/** Without the metrics of extra trials, which enter no comparison. */
export function measuredSchemaOf(catalog: Catalog): Schema {
  return schemaOf({ ...catalog, probes: probesFor(catalog, undefined) });
}

/** Those that only programs measure which the study does not have. A gate on one still finds it, and trips. */
function foreignMetrics(study: Study, { clients, servers }: Catalog): string[] {
  const sets = Object.entries(study.factors).flatMap(([key, levels]) =>
    levels.map((level) => setsOf(key, level)),
  );
  const present = programMetrics([
    ...clients.filter(({ name }) => sets.some(({ client }) => client === name)),
    ...servers.filter(({ name }) => sets.some(({ server }) => server === name)),
  ]);
  return programMetrics([...clients, ...servers])
    .filter((metric) => !present.includes(metric) && !study.metric.includes(metric.name))
    .map(({ name }) => name);
}

/** With the factors that the study names, and the metrics of its extra trials apart from the measured ones. */
export function schemaOfStudy(study: Study, declared: Catalog): Schema {
  const catalog = catalogOf(study, declared);
  const extra = extraPurposesOf(study).map((purpose) => [
    purpose,
    probesFor(catalog, purpose).flatMap(({ metrics }) => metrics),
  ]);
  const schema = schemaForStudies(measuredSchemaOf(catalog), study);
  const foreign = foreignMetrics(study, catalog);
  const belongs = ({ name, onlyWith }: Factor | Metric): boolean =>
    onlyWith === undefined || hasFactor(study, onlyWith) || study.metric.includes(name);
  const ranked = (metric: Metric): Metric =>
    metric.prominentWith ? { ...metric, prominent: hasFactor(study, metric.prominentWith) } : metric;
  return {
    ...schema,
    factors: schema.factors.filter(belongs),
    metrics: schema.metrics.filter((metric) => belongs(metric) && !foreign.includes(metric.name)).map(ranked),
    ...(extra.length > 0 && { extraMetrics: Object.fromEntries(extra) }),
  };
}

export function jobOf(study: Study, catalog: Catalog): Job {
  const schema = schemaOfStudy(study, catalog);
  return { study, catalog: catalogOf(study, catalog), schema, plan: planStudy(study, schema) };
}

export function layersOf({ study, catalog, plan }: Job): Layer[] {
  const layers = plan.cells.flatMap(({ settings }) => [
    ...Object.values(programsOf(catalog, settings)).map((program) => program.layer(settings)),
    ...(catalog.workload.layers?.(settings) ?? []),
    ...(isTunnelled(settings) ? [quicheLayer] : []),
  ]);
  const probes = [undefined, ...extraPurposesOf(study)].flatMap((purpose) => probesFor(catalog, purpose));
  const ofProbes = probes.flatMap(({ layer }) => layer ?? []);
  return [...new Set([...layers, ...ofProbes, ...(catalog.venue?.layers ?? [])])];
}
