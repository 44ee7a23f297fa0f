import { figure } from "../harness/report/figures.js";
import { printable } from "../harness/report/plain-text.js";
import { counted } from "../harness/report/prose.js";
import { groupBy } from "../harness/report/selection.js";
import { FEWEST_FOR_INTERVAL } from "../harness/stats/effect.js";
import { recordLabel, type TraceRecord } from "../harness/traces/record.js";

const MOST_SPELLED_OUT = 4;
const MOST_READINGS = 8;

function readAs({ format, reading }: TraceRecord): string {
  return `read as ${format}: ${reading}`;
}

function lineOf(record: TraceRecord): string {
  const { durationS, meanMbps } = record;
  return `${recordLabel(record)}: ${figure(durationS)} s, mean ${figure(meanMbps)} Mbit/s, ${readAs(record)}`;
}

/** The rarest readings come first, since a file that was read unlike the rest is the one to look at. */
function groupLines(link: string, records: readonly TraceRecord[]): string[] {
  const readings = [...groupBy(records, readAs).values()].sort((a, b) => a.length - b.length);
  const lines = readings.slice(0, MOST_READINGS).map((alike) => {
    if (alike.length === 1) return lineOf(alike[0]);
    const synthetic = alike.filter((record) => record.synthetic).length;
    const kind = synthetic > 0 ? ` (${synthetic} synthetic)` : "";
    return `${link}: ${counted(alike.length, "trace")}${kind}, ${readAs(alike[0])}`;
  });
  const rest = readings.slice(MOST_READINGS).flat().length;
  return rest === 0
    ? lines
    : [...lines, `${link}: ${counted(rest, "more trace")}; --dry-run --json lists them`];
}

/** How each file was understood, since a wrong guess would spoil the run without failing it. */
export function traceReadings(records: readonly TraceRecord[]): string[] {
  return [...groupBy(records, ({ link }) => link)]
    .flatMap(([link, alike]) => {
      const count = new Set(alike.flatMap(({ trace }) => trace ?? [])).size;
      const lines = alike.length > MOST_SPELLED_OUT ? groupLines(link, alike) : alike.map(lineOf);
      if (count === 0 || count >= FEWEST_FOR_INTERVAL) return lines;
      return [
        ...lines,
        `warning: the group ${link} has ${counted(count, "trace")}, and an interval across traces needs ${FEWEST_FOR_INTERVAL}. For a verdict, give its traces as levels of their own.`,
      ];
    })
    .map(printable);
}
