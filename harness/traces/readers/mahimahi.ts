import { InputError } from "../../errors.js";
import { quoted } from "../../study/quoted.js";
import { errorOnLine } from "../file-text.js";
import { visitRows } from "../table/cells.js";
import { widthOf } from "../table/layout.js";
import { requireLayout } from "../table/table.js";
import type { Period } from "../trace.js";
import type { Reader, Source } from "./reader.js";

const CHANCE_BITS = 1500 * 8;
const BIN_MS = 20;
/** A date in 1973: a first time from here on is an epoch time, not three years of silence. */
const LEAST_EPOCH_MS = 1e11;
// Times are whole, so a separator before three digits can only mark thousands.
const WHOLE = /^(?:\d{1,15}(?:[.,]0{1,2})?|[1-9]\d{0,2}(?:[., ']\d{3}){1,4})$/;
const TABLE_HINT = "For a list of rates, add a column of times before it.";

function visitChances(source: Source, visit: (timeMs: number) => void): void {
  const { first, delimiter } = requireLayout(source, source.layout);
  let [originMs, lastMs, lastLine] = [0, 0, 0];
  visitRows(source, first, delimiter === " " ? "\t" : delimiter, (cells, line) => {
    const text = cells.slice(0, widthOf(cells)).join(" | ");
    if (!WHOLE.test(text)) {
      const problem = `${quoted(text)} is not a whole number of milliseconds, as Mahimahi has on each line`;
      const hint = cells.length > 1 || text.includes(" ") ? "Leave out --trace-format." : TABLE_HINT;
      throw errorOnLine(source.name, line, problem, hint);
    }
    const timeMs = /\D/.test(text) ? Number(text.replace(/[.,]0{1,2}$|\D/g, "")) : Number(text);
    if (timeMs < lastMs) {
      const problem = `the time ${quoted(text)} runs backwards: line ${lastLine} has ${lastMs}`;
      const hint = "A single column is read as Mahimahi's times, which must be sorted.";
      throw errorOnLine(source.name, line, problem, hint, TABLE_HINT);
    }
    if (lastLine === 0 && timeMs >= LEAST_EPOCH_MS) originMs = timeMs;
    [lastMs, lastLine] = [timeMs, line];
    visit(timeMs - originMs);
  });
}

function periodOf(chances: number, durationMs: number): Period {
  return { durationS: durationMs / 1000, rateMbps: (chances * CHANCE_BITS) / durationMs / 1000 };
}

/** A chance belongs to the bin that ends with or after it, so the last, where the trace loops, has one. */
function binChances(source: Source): Period[] {
  const periods: Period[] = [];
  let [startMs, chances, lastMs] = [0, 0, 0];
  visitChances(source, (timeMs) => {
    const binMs = Math.max(0, Math.ceil(timeMs / BIN_MS) - 1) * BIN_MS;
    if (binMs > startMs) {
      const silentFromMs = chances > 0 ? startMs + BIN_MS : startMs;
      if (chances > 0) periods.push(periodOf(chances, BIN_MS));
      if (binMs > silentFromMs) periods.push(periodOf(0, binMs - silentFromMs));
      [startMs, chances] = [binMs, 0];
    }
    chances += 1;
    lastMs = timeMs;
  });
  if (lastMs === 0) {
    throw new InputError(
      `${source.name}: every time is 0, so the trace has no length`,
      "A single column is read as Mahimahi's times, in ms.",
    );
  }
  periods.push(periodOf(chances, lastMs - startMs));
  return periods;
}

export const mahimahi: Reader = {
  // A separator after the time shows a column of rates that is empty.
  recognises: ({ layout }) => layout?.width === 1 && /^[^:]*[^,;\t:]$/.test(layout.first.text),
  read(source, stated) {
    if (stated.unit !== undefined) {
      throw new InputError(
        `${source.name}: a Mahimahi trace holds times and no rates, so --trace-unit does not apply`,
        `Leave it out. ${TABLE_HINT}`,
      );
    }
    return {
      periods: binChances(source),
      reading: `one column, the time in ms of each chance to deliver 1500 bytes; counted in bins of ${BIN_MS} ms`,
    };
  },
};
