import { inMbps, type RateUnit } from "../formats.js";
import { type Column, errorInCell } from "./column.js";
import { type Notation, readAmounts } from "./numbers.js";

/** Above any link that is measured, so a higher rate is in another unit than was thought. */
const MOST_MBPS = 1e6;

export function readRatesMbps(column: Column, notation: Notation, unit: RateUnit): Float64Array {
  return readAmounts(column, notation).map((rate, row) => {
    const rateMbps = inMbps(rate, unit);
    if (rateMbps <= MOST_MBPS) return rateMbps;
    throw errorInCell(
      column,
      row,
      `is over 1 Tbit/s when read as ${unit.label}`,
      "Give its unit with --trace-unit, such as --trace-unit bit.",
    );
  });
}
