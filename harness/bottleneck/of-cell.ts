import { groupBy } from "../report/selection.js";
import type { Trial } from "../results/trial.js";
import { type Bottleneck, CAUSES, type CellBottleneck } from "./cause.js";

/** The verdict that more than half of the trials share, or `unknown`. Undefined if none has a verdict. */
export function bottleneckOfCell(trials: readonly Pick<Trial, "bottleneck">[]): CellBottleneck | undefined {
  const verdicts = trials.flatMap(({ bottleneck }) => bottleneck ?? []);
  const groups = [...groupBy(verdicts, ({ cause, kind }) => `${cause} ${kind}`).values()];
  const [most] = groups.sort((a, b) => b.length - a.length);
  if (most === undefined) return undefined;
  const judged = verdicts.length;
  if (2 * most.length > judged) return { ...typicalOf(most), count: most.length, judged };
  return {
    cause: "unknown",
    reason: `the trials disagree: ${groups.map((group) => `${CAUSES[group[0].cause]} in ${group.length}`).join(", ")}`,
    figures: {},
    next: "Two limits lie close together. Run more rounds, or lift one of them.",
    count: verdicts.filter(({ cause }) => cause === "unknown").length,
    judged,
  };
}

function typicalOf(verdicts: readonly [Bottleneck, ...Bottleneck[]]): Bottleneck {
  const use = ({ figures }: Bottleneck): number => figures.linkUsePercent ?? 0;
  return [...verdicts].sort((a, b) => use(a) - use(b))[Math.floor(verdicts.length / 2)] ?? verdicts[0];
}
