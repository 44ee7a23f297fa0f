import type { Outages } from "../../harness/traces/describe.js";
import { printResult } from "../output.js";
import type { ReadFlags } from "../trace-program.js";
import { type SourcedTrace, sourceNamed, tracesOf } from "../trace-source.js";
import { groupText, summaryOf, summaryText, type TraceSummary } from "../trace-summary.js";

/** The traces end to end, by their rates alone: only some may have the other columns. */
function joined(name: string, members: readonly SourcedTrace[]): Omit<SourcedTrace, "bytes"> {
  const distinct = (key: "format" | "reading"): string[] => [
    ...new Set(members.map(({ trace }) => trace[key])),
  ];
  const periods = members.flatMap(({ trace }) =>
    trace.periods.map(({ durationS, rateMbps }) => ({ durationS, rateMbps })),
  );
  return {
    name,
    trace: { format: distinct("format").join(), reading: distinct("reading").join("\n"), periods },
    synthetic: members.some(({ synthetic }) => synthetic),
  };
}

/** An outage at the end of one trace and one at the start of the next stay two. */
function allOutages(traces: readonly TraceSummary[]): Outages {
  return traces.reduce(
    (all, { outages }) => ({
      count: all.count + outages.count,
      totalS: all.totalS + outages.totalS,
      longestS: Math.max(all.longestS, outages.longestS),
    }),
    { count: 0, totalS: 0, longestS: 0 },
  );
}

export function traceInfoCommand(typed: string, flags: ReadFlags): void {
  const source = sourceNamed(typed);
  const members = [...tracesOf(source, flags)];
  const traces = members.map((member) => summaryOf(member, source.builtIn));
  const [first] = traces;
  if (!source.isGroup && first !== undefined) {
    printResult(flags.json, first, () => summaryText(first));
    return;
  }
  const group = { ...summaryOf(joined(typed, members), source.builtIn), outages: allOutages(traces), traces };
  printResult(flags.json, group, () => groupText(traces));
}
