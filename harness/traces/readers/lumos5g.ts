import { checkTimeUnit, holdRows } from "./held-rows.js";
import type { Reader } from "./reader.js";
import { readTwoColumns } from "./two-columns.js";

export const lumos5g: Reader = {
  recognises: ({ layout }) => layout !== undefined && layout.header === undefined,
  read(source, stated) {
    const { timeColumn, times, rateMbps, reading } = readTwoColumns(source, stated);
    if (!stated.isFormat) {
      checkTimeUnit(
        timeColumn,
        times,
        "For seconds, give --trace-format lumos5g. For milliseconds, add a header such as: time_ms rate_mbps",
      );
    }
    const held = holdRows(times, { rateMbps });
    const alternative = "--trace-format pensieve reads a rate as covering the time before its row";
    return { periods: held.periods, reading: `${reading}; ${held.reading} (${alternative})` };
  },
};
