import { judge } from "../bottleneck/judge.js";
import { messageOf } from "../errors.js";
import type { Evidence } from "../results/evidence.js";
import type { Trial } from "../results/trial.js";
import type { Metric, Series } from "../study/metric.js";
import type { Catalog } from "./catalog.js";
import type { Reading } from "./reading.js";

export type Measured = Pick<Trial, "metrics" | "absent" | "warnings" | "bottleneck">;

export const UNMEASURED: Measured = { metrics: {}, absent: {}, warnings: [], bottleneck: null };

/** Seven digits are more than any clock here gives. Counts stay exact. */
function rounded(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(7));
}

/** One damaged file must not cost a run its report. */
function unlessDamaged<T>(read: () => T, onDamage?: (error: unknown) => void): T | undefined {
  try {
    return read();
  } catch (error) {
    onDamage?.(error);
    return undefined;
  }
}

/** A confirmed trial's metrics, from its evidence. Where some of that is missing or damaged, `stored` stands. */
export function measure(catalog: Catalog, evidence: Evidence, stored: Measured = UNMEASURED): Measured {
  const metrics = { ...stored.metrics };
  const absent = { ...stored.absent };
  const explain = (lost: readonly Metric[]) => (error: unknown) => {
    for (const { name } of lost)
      if (!(name in metrics)) absent[name] ??= `its evidence could not be read: ${messageOf(error)}`;
  };
  const { workload, probes } = catalog;
  const own = unlessDamaged(
    () => workload.read(evidence),
    explain([workload, ...probes].flatMap((reader) => reader.metrics)),
  );
  if (own === undefined) return { metrics, absent, warnings: stored.warnings, bottleneck: stored.bottleneck };
  const readings: (Reading | undefined)[] = [
    own,
    ...probes.map((probe) => unlessDamaged(() => probe.read(evidence, own.span), explain(probe.metrics))),
  ];
  for (const [name, value] of readings.flatMap((reading) => Object.entries(reading?.values ?? {}))) {
    if (typeof value === "number" && Number.isFinite(value)) {
      metrics[name] = rounded(value);
      if (name in absent) delete absent[name];
    } else {
      absent[name] = typeof value === "number" ? "its evidence gives no finite value" : value.absent;
      if (name in metrics) delete metrics[name];
    }
  }
  const warnings = [...stored.warnings, ...readings.flatMap((reading) => reading?.warnings ?? [])];
  const signs = Object.assign({}, own.span, ...readings.map((reading) => reading?.signs));
  const bottleneck = unlessDamaged(() => judge(signs)) ?? stored.bottleneck;
  return { metrics, absent, warnings: [...new Set(warnings)], bottleneck };
}

export function seriesOf(catalog: Catalog, evidence: Evidence): Series[] {
  const span = unlessDamaged(() => catalog.workload.read(evidence))?.span;
  if (span === undefined || Number.isNaN(span.durationMs)) return [];
  return [
    ...(unlessDamaged(() => catalog.workload.series(evidence)) ?? []),
    ...catalog.probes.flatMap((probe) => unlessDamaged(() => probe.series?.(evidence, span)) ?? []),
  ];
}
