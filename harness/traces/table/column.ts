import type { InputError } from "../../errors.js";
import { quoted } from "../../study/quoted.js";
import { errorOnLine } from "../file-text.js";

/** One column's cells as they are written, with the line of each. */
export interface Column {
  readonly file: string;
  /** For messages: "rate", "time". */
  readonly kind: string;
  readonly cells: readonly string[];
  readonly lines: readonly number[];
}

/** `trace.csv, line 7: the rate "-3" is negative`. */
export function errorInCell(column: Column, row: number, problem: string, ...hints: string[]): InputError {
  const cell = column.cells[row] ?? "";
  const subject = cell === "" ? `the ${column.kind}` : `the ${column.kind} ${quoted(cell)}`;
  return errorOnLine(column.file, column.lines[row] ?? 1, `${subject} ${problem}`, ...hints);
}
