import type { CellSummary, Summary } from "../stats/summary.js";
import type { Group } from "./groups.js";
import { counted, whole } from "./prose.js";

/** "5 rounds", "pooled over 12 traces", or "3 complete rounds, 2 failed with HTTP/3". */
export function groupTally(group: Group, names: readonly [baseline: string, candidate: string]): string {
  const failed = [group.failures.baseline, group.failures.candidate].flatMap((count, side) =>
    count === 0 ? [] : [`${whole(count)} failed with ${names[side]}`],
  );
  const size =
    group.unit === undefined
      ? counted(group.n, failed.length > 0 ? "complete round" : "round")
      : `pooled over ${counted(group.n, group.unit)}`;
  return [size, ...failed].join(", ");
}

export function cellTally({ ok, failed }: Pick<CellSummary, "ok" | "failed">): string {
  return counted(ok + failed, "trial") + (failed > 0 ? `, ${whole(failed)} failed` : "");
}

/** What limits the run as a whole: the summary's notes, and the trials still to run. */
export function runNotes(summary: Summary): string[] {
  const { pending } = summary.trials;
  const unfinished = `Up to ${counted(pending, "trial")} still to run: \`quicgap resume DIR\` finishes the run.`;
  return [...summary.notes, ...(pending > 0 ? [unfinished] : [])];
}
