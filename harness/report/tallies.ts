import type { CellSummary } from "../stats/summary.js";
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
