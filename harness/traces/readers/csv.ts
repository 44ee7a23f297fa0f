import { quoted } from "../../study/quoted.js";
import { errorOnLine } from "../file-text.js";
import type { RateUnit } from "../formats.js";
import { type Column, errorInCell } from "../table/column.js";
import { type Heading, MILLISECONDS } from "../table/heading.js";
import { isMissing, readAmounts } from "../table/numbers.js";
import { periodOf, type Series } from "../table/periods.js";
import { readRatesMbps } from "../table/rates.js";
import { readTable, requireLayout, type Table } from "../table/table.js";
import { readTimes } from "../table/times.js";
import { chooseColumns } from "./csv-columns.js";
import { checkTimeUnit, holdRows } from "./held-rows.js";
import { lumos5g } from "./lumos5g.js";
import { type Reader, type Reading, unitPhrase } from "./reader.js";

interface Extra {
  readonly figures: Float64Array;
  readonly reading: string;
}

function requireUnit(name: string, line: number, heading: Heading, unit: RateUnit | undefined): RateUnit {
  if (unit !== undefined) return unit;
  throw errorOnLine(
    name,
    line,
    `the column ${quoted(heading.text)} has no clear unit`,
    "Give it with --trace-unit, such as mbit, kbit or MB/s, or name it in the header, as in rate_mbps.",
  );
}

/** Pings are often sparser than rates, so a missing cell takes the one above. Nothing if all are missing. */
function filledDown(column: Column): [filled: Column, note: string] | undefined {
  let last = column.cells.find((cell) => !isMissing(cell));
  if (last === undefined) return undefined;
  const note = column.cells.some(isMissing) ? " (held where it is missing)" : "";
  const cells = column.cells.map((cell) => {
    if (!isMissing(cell)) last = cell;
    return last ?? cell;
  });
  return [{ ...column, cells }, note];
}

function readRtt(table: Table, heading: Heading): Extra | undefined {
  const [column, note] = filledDown(table.column("RTT")) ?? [];
  if (column === undefined) return undefined;
  const amounts = readAmounts(column, table.notation);
  if (heading.timeUnit === undefined && amounts.every((amount) => amount < 1)) {
    throw errorInCell(column, 0, "is ambiguous: it may be seconds or ms", "Name the column rtt_s or rtt_ms.");
  }
  const unit = heading.timeUnit ?? MILLISECONDS;
  return {
    figures: amounts.map((amount) => amount * (unit.seconds * 1000)),
    reading: `RTT from ${quoted(heading.text)} ${heading.timeUnit ? "in" : "taken as"} ${unit.label}${note}`,
  };
}

function readUplink(table: Table, heading: Heading, unitOf: () => RateUnit): Extra | undefined {
  const [column, note] = filledDown(table.column("uplink rate")) ?? [];
  if (column === undefined) return undefined;
  const unit = unitOf();
  return {
    figures: readRatesMbps(column, table.notation, unit),
    reading: `uplink from ${quoted(heading.text)} in ${unit.label}${note}`,
  };
}

function byDurations(table: Table, heading: Heading, series: Series): [string, Reading] {
  const column = table.column("duration");
  const unit = heading.timeUnit;
  if (unit === undefined) {
    throw errorInCell(column, 0, "has no unit", "Name the column duration_s or duration_ms.");
  }
  const periods = Array.from(readAmounts(column, table.notation), (amount, row) =>
    periodOf(series, row, row + 1, amount * unit.seconds),
  ).filter(({ durationS }) => durationS > 0);
  return [
    `duration from ${quoted(heading.text)} in ${unit.label}`,
    { periods, reading: "a row is a period" },
  ];
}

function byTimes(table: Table, heading: Heading, series: Series): [string, Reading] {
  const column = table.column("time");
  const times = readTimes(column, table.notation, heading.timeUnit);
  checkTimeUnit(column, times, "Name the column time_s or time_ms.");
  const unit = times.isUnitAssumed ? "taken as seconds" : times.reading;
  return [`time from ${quoted(heading.text)} ${unit}`, holdRows(times, series)];
}

export const csv: Reader = {
  recognises: ({ layout }) => layout?.header !== undefined,
  read(source, stated) {
    const layout = requireLayout(source, source.layout);
    const { header } = layout;
    if (header === undefined) return lumos5g.read(source, { ...stated, isFormat: false });
    const { time, rate, rtt, uplink } = chooseColumns(source.name, header);
    const unitOf = (heading: Heading, unit?: RateUnit): RateUnit =>
      requireUnit(source.name, header.line, heading, unit);
    const unit = unitOf(rate, stated.unit ?? rate.rateUnit);
    const isByDurations = time.role === "duration";
    const table = readTable(source, layout, {
      [isByDurations ? "duration" : "time"]: time.index,
      rate: rate.index,
      RTT: rtt?.index,
      "uplink rate": uplink?.index,
    });
    const rateMbps = readRatesMbps(table.column("rate"), table.notation, unit);
    const rttMs = rtt && readRtt(table, rtt);
    const uplinkMbps =
      uplink && readUplink(table, uplink, () => unitOf(uplink, uplink.rateUnit ?? stated.unit));
    const series = { rateMbps, rttMs: rttMs?.figures, uplinkMbps: uplinkMbps?.figures };
    const [timeReading, { periods, reading }] = (isByDurations ? byDurations : byTimes)(table, time, series);
    const rateReading = `rate from ${quoted(rate.text)} in ${unitPhrase(unit, stated)}`;
    const columns = [timeReading, rateReading, rttMs?.reading, uplinkMbps?.reading].filter(Boolean);
    return { periods, reading: `${columns.join(", ")}; ${reading}` };
  },
};
