import { toMicrosecond } from "../describe.js";
import { type Column, errorInCell } from "./column.js";
import { MICROSECONDS, MILLISECONDS, NANOSECONDS, SECONDS, type TimeUnit } from "./heading.js";
import { type Notation, readNumbers } from "./numbers.js";

export interface Times {
  /** From the first row. They never fall. */
  readonly seconds: Float64Array;
  /** How they were read: "in ms", "as clock time". */
  readonly reading: string;
  /** Small numbers without a unit, which only custom makes seconds. */
  readonly isUnitAssumed: boolean;
}

const DATE =
  /(?<date>\d{1,4}[-./]\d{1,2}[-./]\d{1,4}|(?:\d\d?[ -][a-z]{3,9}|[a-z]{3,9} \d\d?,?)[ -]\d{4})(?:[T_]|,? )/;
// G-NetTrack puts points between hours, minutes and seconds; without a date that would be a number.
const CLOCK =
  /(?<hour>\d{1,2})(?::|(?<=[T_ ]\d{1,2})\.)(?<minute>[0-5]\d)[:.](?<second>[0-5]\d(?:[.,]\d{1,9})?)/;
const ZONE = /(?: ?(?<half>[AP])M)?(?: ?(?<zone>Z|UTC|GMT|[+-]\d\d(?::?\d\d)?))?/;
const CLOCK_TIME = new RegExp(`^(?:${DATE.source})?${CLOCK.source}${ZONE.source}$`, "i");
const MOST_SECONDS = 366 * 86_400;
const ISO_HINT = "Write times as seconds, or as 2024-05-01T12:00:00Z.";

// Each bound is a date in 1973, which no recording predates and no elapsed time reaches.
const EPOCH_UNITS: readonly (readonly [least: number, unit: TimeUnit])[] = [
  [1e17, NANOSECONDS],
  [1e14, MICROSECONDS],
  [1e11, MILLISECONDS],
  [1e8, SECONDS],
];

export function isClockTime(cell: string): boolean {
  return CLOCK_TIME.test(cell);
}

function zoneSeconds(zone: string): number {
  const [, sign, hours = "0", minutes = "0"] = /^([+-])(\d\d):?(\d\d)?$/.exec(zone) ?? [];
  return (sign === "-" ? -60 : 60) * (Number(hours) * 60 + Number(minutes));
}

function midnightSeconds(column: Column, row: number, date: string, firstDate: string): number {
  if (/^\d{4}/.test(date) && /^\d{4}/.test(firstDate)) {
    const [year = 0, month = 0, day = 0] = date.split(/[-./]/).map(Number);
    const midnight = new Date(Date.UTC(year, month - 1, day));
    if (midnight.getUTCMonth() !== month - 1) throw errorInCell(column, row, "has no such date", ISO_HINT);
    return midnight.getTime() / 1000;
  }
  const namedMs = /[a-z]/i.test(date) && /[a-z]/i.test(firstDate) ? Date.parse(`${date} UTC`) : Number.NaN;
  if (!Number.isNaN(namedMs)) return namedMs / 1000;
  // Within one day it does not matter whether day or month comes first.
  if (date === firstDate) return 0;
  throw errorInCell(
    column,
    row,
    "is ambiguous: its date differs, and does not start with the year",
    ISO_HINT,
  );
}

function readClockTimes(column: Column): Float64Array {
  const first = CLOCK_TIME.exec(column.cells[0] ?? "")?.groups ?? {};
  const originS = midnightSeconds(column, 0, first.date ?? "", first.date ?? "");
  return Float64Array.from(column.cells, (cell, row) => {
    const parts = CLOCK_TIME.exec(cell)?.groups;
    if (parts === undefined || Number(parts.hour) > 24) {
      throw errorInCell(column, row, cell === "" ? "is missing" : "is not a time of day", ISO_HINT);
    }
    const { date = "", hour, minute, second = "", half, zone } = parts;
    if ((zone === undefined) !== (first.zone === undefined)) {
      throw errorInCell(column, row, "is ambiguous: only some rows have a time zone", ISO_HINT);
    }
    const hours = half === undefined ? Number(hour) : (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0);
    const dayS = midnightSeconds(column, row, date, first.date ?? "") - originS - zoneSeconds(zone ?? "");
    return dayS + hours * 3600 + Number(minute) * 60 + Number(second.replace(",", "."));
  });
}

function fromFirst(column: Column, times: Float64Array, unit: TimeUnit): Float64Array {
  const [origin = 0] = times;
  if (times.length > 1 && times.every((time) => time === origin)) {
    throw errorInCell(column, 1, "never advances: every row has it", "Save the times with all their digits.");
  }
  return times.map((time, row) => {
    if (Number.isNaN(time)) throw errorInCell(column, row, "is missing", "Fill it in, or delete the row.");
    if (time < (times[row - 1] ?? time)) {
      throw errorInCell(
        column,
        row,
        `runs backwards: line ${column.lines[row - 1]} has ${column.cells[row - 1]}`,
        "Sort the rows by time, or split the file where a new recording starts.",
      );
    }
    const seconds = (time - origin) * unit.seconds;
    if (seconds > MOST_SECONDS) {
      throw errorInCell(
        column,
        row,
        "is over a year after the first",
        "Correct or delete the row, or the first one.",
      );
    }
    return toMicrosecond(seconds);
  });
}

/** Days since 1900, for a date from 2000 to 2100, in steps of under a minute. */
function isSpreadsheetDays(numbers: Float64Array): boolean {
  const [first = 0] = numbers;
  const meanStep = ((numbers.at(-1) ?? 0) - first) / (numbers.length - 1);
  return first >= 36_526 && first < 73_051 && meanStep < 1 / 1440;
}

export function readTimes(column: Column, notation: Notation, stated: TimeUnit | undefined): Times {
  if (isClockTime(column.cells[0] ?? "")) {
    const seconds = fromFirst(column, readClockTimes(column), SECONDS);
    return { seconds, reading: "as clock time", isUnitAssumed: false };
  }
  const numbers = readNumbers(column, notation);
  const epoch = stated ? undefined : EPOCH_UNITS.find(([least]) => (numbers[0] ?? 0) >= least)?.[1];
  const unit = stated ?? epoch ?? SECONDS;
  const seconds = fromFirst(column, numbers, unit);
  if (stated === undefined && isSpreadsheetDays(numbers)) {
    throw errorInCell(
      column,
      0,
      "is ambiguous: it may be seconds, or a spreadsheet's count of days",
      ISO_HINT,
      "If it is seconds, name the column time_s.",
    );
  }
  return {
    seconds,
    reading: `in ${epoch ? "epoch " : ""}${unit.label}`,
    isUnitAssumed: (stated ?? epoch) === undefined,
  };
}
