import { printable } from "../harness/report/plain-text.js";
import { counted } from "../harness/report/prose.js";
import { roughDuration } from "../harness/rough.js";
import { type Estimate, estimate } from "../harness/run/estimate.js";
import { traceRecords } from "../harness/run/trace-copies.js";
import { type Shard, shardName } from "../harness/shards/shard.js";
import type { PlannedEntry } from "../harness/suite/begin.js";
import { CALIBRATION, calibrationMs, dueTests, ownCalibration } from "../harness/suite/calibration.js";
import type { Suite } from "../harness/suite/from-file.js";
import { tracesSentence } from "../harness/suite/summarize.js";
import { sum } from "../harness/trial/reading.js";
import { cellsOf, costLines, layersToBuild, type ToBuild } from "./dry-run.js";
import { columns } from "./output.js";

/** What `--dry-run --json` prints for a suite. Content is served for one study at a time, so its size is the largest. */
export interface SuiteSize extends Estimate, ToBuild {
  readonly shard?: Shard;
  readonly studies: readonly (Estimate & {
    readonly name: string;
    readonly cellCount: number;
    readonly traces?: string;
  })[];
}

export function sizeOfSuite(suite: Suite, entries: readonly PlannedEntry[]): SuiteSize {
  const calibrate = ownCalibration(suite);
  const { length } = dueTests(calibrate, []);
  const calibration = {
    trialCount: length,
    durationMs: calibrationMs(calibrate),
    contentBytes: 0,
    resultBytes: 0,
  };
  const studies = [
    ...(calibrate ? [{ name: CALIBRATION, cellCount: 2, ...calibration }] : []),
    ...entries.map(({ name, job }) => ({
      name,
      cellCount: cellsOf(job).length,
      ...estimate(job),
      traces: tracesSentence(traceRecords(job.plan)),
    })),
  ];
  const total = (field: keyof Estimate): number => sum(studies.map((study) => study[field]));
  return {
    ...(suite.shard && { shard: suite.shard }),
    studies,
    trialCount: total("trialCount"),
    durationMs: total("durationMs"),
    resultBytes: total("resultBytes"),
    contentBytes: Math.max(...studies.map(({ contentBytes }) => contentBytes)),
    ...layersToBuild(entries.map(({ job }) => job)),
  };
}

export function describeSuiteSize({ title, shard }: Suite, size: SuiteSize): string {
  return [
    printable(shard ? `${title}, ${shardName(shard)}` : title),
    columns(
      size.studies.map(({ name, trialCount, durationMs, traces = "" }) => [
        name,
        counted(trialCount, "trial"),
        roughDuration(durationMs),
        traces,
      ]),
    ),
    `${counted(size.trialCount, "trial")}, about ${roughDuration(size.durationMs)} if every transfer fills its link`,
    ...costLines(size),
  ].join("\n");
}
