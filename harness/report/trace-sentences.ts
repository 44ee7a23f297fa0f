import { average } from "../stats/student.js";
import { recordLabel } from "../traces/record.js";
import { figure } from "./figures.js";
import type { Outline } from "./outline.js";
import { counted, listed, whole } from "./prose.js";
import { groupBy } from "./selection.js";
import { sidesMet, type TraceMet, tracesMet } from "./traces-met.js";

const MOST_SPELLED_OUT = 4;
const MOST_LINES = 12;

/** A line for each trace, or one for all of a large group. */
export function traceSentences(outline: Outline): string[] {
  const links = [...groupBy(tracesMet(outline), ({ record }) => record.link).values()];
  const lines = links
    .flatMap((alike) => (alike.length > MOST_SPELLED_OUT ? [alike] : alike.map((one): [TraceMet] => [one])))
    .map((traces) => lineOf(traces, outline));
  const rest = lines.length > MOST_LINES ? [`and ${whole(lines.length - MOST_LINES)} more`] : [];
  return [...lines.slice(0, MOST_LINES), ...rest];
}

function lineOf(traces: readonly [TraceMet, ...TraceMet[]], outline: Outline): string {
  const mean = (pick: (trace: TraceMet) => number | undefined): string | undefined => {
    const values = traces.flatMap((trace) => pick(trace) ?? []);
    return values.length === 0 ? undefined : figure(average(values));
  };
  const [{ record }] = traces;
  const synthetic = traces.filter((trace) => trace.record.synthetic).length;
  const name =
    traces.length === 1
      ? recordLabel(record)
      : `${record.link}, averaged over ${counted(traces.length, "trace")}${synthetic > 0 ? ` (${whole(synthetic)} synthetic)` : ""}`;
  const formats = [...new Set(traces.map((trace) => trace.record.format))];
  const covered = mean(({ coveredPercent }) => coveredPercent);
  const uses = sidesMet(traces, outline).map(
    ([level, label]) => `${mean(({ usePercent }) => usePercent.get(level))}% with ${label}`,
  );
  return [
    `${name}: ${listed(formats)}, ${mean((trace) => trace.record.durationS)} s, mean ${mean((trace) => trace.record.meanMbps)} Mbit/s`,
    covered === undefined ? "no trial measured it" : `the trials met ${covered}% of it`,
    ...(uses.length > 0 ? [`offered rate used: ${uses.join(", ")}`] : []),
  ].join("; ");
}
