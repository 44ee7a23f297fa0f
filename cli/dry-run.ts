import { LAB_LAYERS } from "../harness/machine/prepare.js";
import { roughBytes, roughDuration } from "../harness/rough.js";
import type { Estimate } from "../harness/run/estimate.js";
import { type Job, layersOf } from "../harness/run/job.js";
import { traceRecords } from "../harness/run/trace-copies.js";
import { describeLevels, varyingFactors } from "../harness/study/naming.js";
import { extraPurposesOf } from "../harness/study/purposes.js";
import { missingLayers } from "../harness/toolbox/layer.js";
import { sum } from "../harness/trial/reading.js";
import { printResult } from "./output.js";

const MOST_CELLS_SHOWN = 100;

export function describeSize({ study, plan }: Job, { trialCount, durationMs }: Estimate): string {
  const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? "" : "s"}`;
  const upTo = study.precision === undefined && study.maxTimeS === undefined ? "" : "up to ";
  const extra = extraPurposesOf(study).map(
    (purpose) => `${plan.cells.length * (study.extraRounds ?? 1)} to ${purpose}`,
  );
  const ofThem = extra.length === 0 ? "" : ` (${extra.join(", ")})`;
  return `${count(plan.cells.length, "cell")}, ${upTo}${count(trialCount, "trial")}${ofThem}, about ${roughDuration(durationMs)} if every transfer fills its link`;
}

export interface ToBuild {
  readonly layersToBuild: readonly string[];
  readonly toolboxBytes: number;
}

export function layersToBuild(jobs: readonly Job[]): ToBuild {
  const layers = missingLayers([...LAB_LAYERS, ...jobs.flatMap(layersOf)]);
  return {
    layersToBuild: layers.map(({ name }) => name),
    toolboxBytes: sum(layers.map(({ diskBytes }) => diskBytes)),
  };
}

export function costLines({
  resultBytes,
  contentBytes,
  layersToBuild: names,
  toolboxBytes,
}: Estimate & ToBuild): string[] {
  return [
    `disk: ${roughBytes(resultBytes)} of results, and ${roughBytes(contentBytes)} of content in the cache`,
    ...(names.length > 0 ? [`to build first: ${names.join(", ")} (${roughBytes(toolboxBytes)})`] : []),
  ];
}

export function printDryRun(job: Job, estimate: Estimate, json: boolean | undefined): void {
  const { study, plan, schema } = job;
  const cells = plan.cells.map(({ factors }) => factors);
  const value = {
    study,
    cells,
    unsupported: plan.unsupported,
    traces: traceRecords(plan),
    ...estimate,
    ...layersToBuild([job]),
  };
  printResult(json, value, () => {
    const varying = varyingFactors(plan.cells);
    const [first = {}] = cells;
    const constant = Object.keys(first).filter(
      (name) => !varying.includes(name) && cells.every((cell) => name in cell),
    );
    const rest = cells.length - MOST_CELLS_SHOWN;
    return [
      `${study.workload}: ${describeLevels(schema, first, constant)}; comparing ${study.compare}`,
      ...(varying.length > 0 ? cells.slice(0, MOST_CELLS_SHOWN) : []).map(
        (cell) => `  ${describeLevels(schema, cell, varying)}`,
      ),
      ...(rest > 0 ? [`  and ${rest} more; --json lists them all`] : []),
      ...plan.unsupported
        .slice(0, MOST_CELLS_SHOWN)
        .map(({ factors, reason }) => `  unsupported: ${describeLevels(schema, factors)}: ${reason}`),
      describeSize(job, estimate),
      ...costLines(value),
    ].join("\n");
  });
}
