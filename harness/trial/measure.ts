import type { Evidence } from "../results/evidence.js";
import type { Trial } from "../results/trial.js";
import type { Series } from "../study/metric.js";
import type { Catalog } from "./catalog.js";
import type { Reading } from "./reading.js";

export type Measured = Pick<Trial, "metrics" | "absent" | "warnings">;

const NOTHING: Measured = { metrics: {}, absent: {}, warnings: [] };

/** Seven digits are more than any clock here gives. Counts stay exact. */
function rounded(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(7));
}

/** A confirmed trial's metrics, from its evidence. Where some of that is missing, `stored` stands. */
export function measure(catalog: Catalog, evidence: Evidence, stored: Measured = NOTHING): Measured {
  const own = catalog.workload.read(evidence);
  if (own === undefined) return stored;
  const readings: (Reading | undefined)[] = [
    own,
    ...catalog.probes.map((probe) => probe.read(evidence, own.span)),
  ];
  const metrics = { ...stored.metrics };
  const absent = { ...stored.absent };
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
  return { metrics, absent, warnings: [...new Set(warnings)] };
}

export function seriesOf(catalog: Catalog, evidence: Evidence): Series[] {
  const span = catalog.workload.read(evidence)?.span;
  if (span === undefined) return [];
  return [
    ...catalog.workload.series(evidence),
    ...catalog.probes.flatMap((probe) => probe.series?.(evidence, span) ?? []),
  ];
}
