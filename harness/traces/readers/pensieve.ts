import { errorInCell } from "../table/column.js";
import { periodsBeforeRows } from "../table/periods.js";
import type { Reader } from "./reader.js";
import { readTwoColumns } from "./two-columns.js";

export const pensieve: Reader = {
  // Nothing in a file tells it from Lumos5G.
  recognises: () => false,
  read(source, stated) {
    const { timeColumn, times, rateMbps, reading } = readTwoColumns(source, stated);
    const periods = periodsBeforeRows(times.seconds, { rateMbps });
    if (periods.length === 0) {
      const hint = "In Pensieve's format the first row only marks the start. Try --trace-format lumos5g.";
      throw errorInCell(timeColumn, 0, "is the only one", hint);
    }
    return {
      periods,
      reading: `${reading}; a rate covers the time before its row, and the first row marks the start`,
    };
  },
};
