import { finding } from "../report/finding.js";
import { counted, listed } from "../report/prose.js";
import type { Environment } from "../results/run.js";
import { scorecardOf } from "../scorecard/scorecard.js";
import { machinesOf } from "../shards/machines.js";
import { shardNotes } from "../shards/notes.js";
import type { Summary } from "../stats/summary.js";
import type { TraceRecord } from "../traces/record.js";
import { sum } from "../trial/reading.js";
import { calibrationSource, dueTests, ownCalibration } from "./calibration.js";
import { readCalibration } from "./folder.js";
import type { MemberSummary, StoredSuite, SuiteMember, SuiteSummary } from "./suite.js";

/** "It replays 8 synthetic traces." Undefined where no link is a trace. */
export function tracesSentence(records: readonly TraceRecord[]): string | undefined {
  const kinds = Object.entries({ "synthetic trace": true, "recorded trace": false }).flatMap(
    ([noun, isSynthetic]) => {
      const { length } = records.filter(({ synthetic }) => synthetic === isSynthetic);
      return length === 0 ? [] : counted(length, noun);
    },
  );
  return kinds.length === 0 ? undefined : `It replays ${listed(kinds)}.`;
}

export function summarizeMember({ name, study, job, run }: SuiteMember, summary: Summary): MemberSummary {
  const traces = tracesSentence(run.header.traces ?? []);
  return {
    name,
    study,
    workload: summary.workload,
    title: job.study.title ?? name,
    trials: summary.trials,
    finding: finding(job.study, summary, job.schema),
    ...(traces && { traces }),
    ...(summary.gate && { gate: summary.gate }),
  };
}

export function summarizeSuite(
  { dir, header, members }: StoredSuite,
  studies: readonly MemberSummary[],
): SuiteSummary {
  const total = (count: keyof Summary["trials"]): number => sum(studies.map(({ trials }) => trials[count]));
  const environments = members.map(({ run }) => run.header.environment);
  const pending = total("pending") + dueTests(ownCalibration(header), readCalibration(dir)).length;
  const runs = members.map(({ run }) => run);
  const sources = [
    ...members.map(({ name, study, job, run }) => ({ name, study, ...run, schema: job.schema })),
    ...(header.calibrate ? [calibrationSource(dir, header.calibrate)] : []),
  ];
  return {
    suite: header.name,
    title: header.title,
    startedAt: header.startedAt,
    environment: {
      ...(environments[0] as Environment),
      versions: Object.assign({}, ...environments.map(({ versions }) => versions)),
    },
    trials: {
      ok: total("ok"),
      failed: total("failed"),
      pending,
    },
    studies,
    ...(header.findings && { scorecard: scorecardOf(header.findings, sources) }),
    ...(runs.some((run) => run.header.machines) && {
      machines: machinesOf(runs),
      notes: shardNotes(runs, pending > 0),
    }),
  };
}
