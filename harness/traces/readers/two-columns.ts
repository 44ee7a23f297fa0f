import { errorOnLine } from "../file-text.js";
import { MBIT } from "../formats.js";
import type { Column } from "../table/column.js";
import { readRatesMbps } from "../table/rates.js";
import { readTable, requireLayout } from "../table/table.js";
import { readTimes, type Times } from "../table/times.js";
import { type Source, type Stated, unitPhrase } from "./reader.js";

export interface TwoColumns {
  readonly timeColumn: Column;
  readonly times: Times;
  readonly rateMbps: Float64Array;
  readonly reading: string;
}

/** The file that Lumos5G and Pensieve share: a time and a rate on each line. */
export function readTwoColumns(source: Source, stated: Stated): TwoColumns {
  const layout = requireLayout(source, source.layout);
  const headings = layout.header?.headings ?? [];
  const [time, rate] = ["time", "rate"].map((role) => headings.find((heading) => heading.role === role));
  if (layout.header !== undefined && headings.filter(({ text }) => text !== "").length > 2) {
    const problem = "the header has more columns than a time and a rate";
    throw errorOnLine(source.name, layout.header.line, problem, "Read it with --trace-format csv.");
  }
  const table = readTable(source, layout, { time: time?.index ?? 0, rate: rate?.index ?? 1 });
  const timeColumn = table.column("time");
  const unit = stated.unit ?? rate?.rateUnit ?? MBIT;
  const rateMbps = readRatesMbps(table.column("rate"), table.notation, unit);
  const times = readTimes(timeColumn, table.notation, time?.timeUnit);
  const reading = `two columns, time ${times.reading} and rate in ${unitPhrase(unit, stated)}`;
  return { timeColumn, times, rateMbps, reading };
}
