import { LAB_LAYERS } from "../harness/machine/prepare.js";
import { roughBytes, roughDuration } from "../harness/rough.js";
import type { Estimate } from "../harness/run/estimate.js";
import { type Job, layersOf } from "../harness/run/job.js";
import { trialsOfShare } from "../harness/run/planner.js";
import { traceRecords } from "../harness/run/trace-copies.js";
import { ownPlan } from "../harness/shards/own-plan.js";
import { shardName } from "../harness/shards/shard.js";
import type { Cell } from "../harness/study/factor.js";
import { describeLevels, varyingFactors } from "../harness/study/naming.js";
import { extraPurposesOf } from "../harness/study/purposes.js";
import { layersWithoutCopy } from "../harness/toolbox/image-layers.js";
import { sum } from "../harness/trial/reading.js";
import { printResult } from "./output.js";

const MOST_CELLS_SHOWN = 100;

/** Those that have a trial, which in a shard may not be all. */
export function cellsOf({ share, study, plan, schema }: Job): readonly Cell[] {
  return ownPlan(share, study, plan, schema).cells;
}

export function describeSize(job: Job, { trialCount, durationMs }: Estimate): string {
  const { study, plan, share } = job;
  const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? "" : "s"}`;
  const upTo = study.precision === undefined && study.maxTimeS === undefined ? "" : "up to ";
  const own = share && trialsOfShare(job, share);
  const countFor = (purpose: string): number =>
    own?.filter((trial) => trial.purpose === purpose).length ?? plan.cells.length * (study.extraRounds ?? 1);
  const extra = extraPurposesOf(study).map((purpose) => `${countFor(purpose)} to ${purpose}`);
  const ofThem = extra.length === 0 ? "" : ` (${extra.join(", ")})`;
  return `${share ? `${shardName(share)}: ` : ""}${count(cellsOf(job).length, "cell")}, ${upTo}${count(trialCount, "trial")}${ofThem}, about ${roughDuration(durationMs)} if every transfer fills its link`;
}

export interface ToBuild {
  readonly layersToBuild: readonly string[];
  readonly toolboxBytes: number;
}

export function layersToBuild(jobs: readonly Job[]): ToBuild {
  const layers = layersWithoutCopy([...LAB_LAYERS, ...jobs.flatMap(layersOf)]);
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
  const cells = cellsOf(job).map(({ factors }) => factors);
  const value = {
    study,
    ...(job.share && { shard: job.share }),
    cells,
    unsupported: plan.unsupported,
    traces: traceRecords(plan),
    ...estimate,
    ...layersToBuild([job]),
  };
  printResult(json, value, () => {
    const varying = varyingFactors(plan.cells);
    const first = plan.cells[0]?.factors ?? {};
    const constant = Object.keys(first).filter(
      (name) => !varying.includes(name) && plan.cells.every(({ factors }) => name in factors),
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
