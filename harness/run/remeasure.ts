import { storedEvidence } from "../results/evidence.js";
import type { Run } from "../results/run.js";
import type { Catalog } from "../trial/catalog.js";
import { measure } from "../trial/measure.js";

/** The run with each confirmed trial's metrics computed again from the evidence in its folder. */
export function remeasure(run: Run, runDir: string, catalog: Catalog): Run {
  const trials = run.trials.map((trial) =>
    trial.status === "ok"
      ? { ...trial, ...measure(catalog, storedEvidence(runDir, trial.id), trial) }
      : trial,
  );
  return { ...run, trials };
}
