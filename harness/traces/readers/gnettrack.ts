import { errorOnLine } from "../file-text.js";
import { KBIT } from "../formats.js";
import type { Column } from "../table/column.js";
import type { Heading } from "../table/heading.js";
import { readRatesMbps } from "../table/rates.js";
import { readTable, requireLayout } from "../table/table.js";
import { readTimes } from "../table/times.js";
import { holdRows } from "./held-rows.js";
import { type Reader, type Source, unitPhrase } from "./reader.js";

const TIME = /^time[ _-]?stamp\b/i;
const RATE = /^dl[ _-]?bit[ _-]?rate\b/i;

function headingOf({ layout }: Source, name: RegExp): Heading | undefined {
  return layout?.header?.headings.find(({ text }) => name.test(text));
}

function rowsOf(column: Column, isKept: readonly boolean[]): Column {
  const kept = <Item>(items: readonly Item[]): Item[] => items.filter((_, row) => isKept[row]);
  return { ...column, cells: kept(column.cells), lines: kept(column.lines) };
}

// UL_bitrate is left out: during a download it is the traffic of the ACKs, not what the uplink could carry.
export const gnettrack: Reader = {
  recognises: (source) => headingOf(source, TIME) !== undefined && headingOf(source, RATE) !== undefined,
  read(source, stated) {
    const layout = requireLayout(source, source.layout);
    const [time, rate] = [headingOf(source, TIME), headingOf(source, RATE)];
    if (time === undefined || rate === undefined) {
      const problem = "a G-NetTrack log has the columns Timestamp and DL_bitrate, and this has not";
      throw errorOnLine(
        source.name,
        layout.header?.line ?? layout.first.number,
        problem,
        "Leave out --trace-format.",
      );
    }
    const table = readTable(source, layout, { time: time.index, rate: rate.index });
    const unit = stated.unit ?? rate.rateUnit ?? KBIT;
    // The format's own mark for a second without a sample, which is read as a skipped second.
    const isKept = table.column("rate").cells.map((cell) => cell !== "-");
    const skipped = isKept.filter((isSample) => !isSample).length;
    const times = readTimes(rowsOf(table.column("time"), isKept), table.notation, time.timeUnit);
    const rateMbps = readRatesMbps(rowsOf(table.column("rate"), isKept), table.notation, unit);
    const { periods, reading } = holdRows(times, { rateMbps });
    const columns = `Timestamp ${times.reading} and DL_bitrate in ${unitPhrase(unit, stated)}`;
    const note = skipped > 0 ? `; rows whose rate is "-" are skipped (${skipped})` : "";
    return { periods, reading: `${columns}; ${reading}${note}` };
  },
};
