import { type Column, errorInCell } from "./column.js";

type Mark = "." | ",";

/** What a file shows about its decimal mark. */
export interface Notation {
  /** Semicolons between cells go with decimal commas. */
  readonly hasSemicolons: boolean;
  readonly columns: readonly Column[];
}

const MOST_CHARACTERS = 40;
const UNGROUPED = /^[+-]?(?:\d+(?:\.\d*|,\d+)?|[.,]\d+)(?:e[+-]?\d+)?$/i;
const GROUPED = /^[+-]?[1-9]\d{0,2}([., '’])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?$/;
const EITHER = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

function withPlainMinus(cell: string): string {
  return cell.startsWith("\u2212") ? `-${cell.slice(1)}` : cell;
}

export function isNumber(cell: string): boolean {
  const text = withPlainMinus(cell);
  return text.length <= MOST_CHARACTERS && (UNGROUPED.test(text) || GROUPED.test(text));
}

export function isMissing(cell: string): boolean {
  return /^(?:|-+|[–—?]|#?n\/?a|nan|null|none)$/i.test(cell);
}

function otherMark(mark: string): Mark {
  return mark === "." ? "," : ".";
}

/** The decimal mark that a cell proves, as 0,5 and 1,234,567 do and 1,234 does not. */
function markProvedBy(cell: string): Mark | undefined {
  if (!isNumber(cell) || EITHER.test(cell)) return undefined;
  const [, group, decimal] = GROUPED.exec(cell) ?? [];
  if (group === "." || group === ",") return otherMark(group);
  return (decimal ?? /[.,]/.exec(cell)?.[0]) as Mark | undefined;
}

function marksProvedBy(columns: readonly Column[]): Mark[] {
  return ([".", ","] as const).filter((mark) =>
    columns.some(({ cells }) => cells.some((cell) => /[.,]/.test(cell) && markProvedBy(cell) === mark)),
  );
}

/** The mark by which to read the cell in `row`, which could be read by either. */
function decimalMark(column: Column, row: number, notation: Notation): Mark {
  const cell = column.cells[row] ?? "";
  const own = marksProvedBy([column]);
  const proved = own.length > 0 ? own : marksProvedBy(notation.columns);
  if (proved.length === 1 && proved[0] !== undefined) return proved[0];
  if (proved.length === 0) {
    const all = column.cells;
    if (!notation.hasSemicolons && !all.some((text) => text.includes(","))) return ".";
    // Three decimals in every row is a fixed format; a count of thousands would dip below 1000 somewhere.
    if (notation.hasSemicolons && all.every((text) => EITHER.test(text) && text.includes(","))) return ",";
  }
  throw errorInCell(
    column,
    row,
    `is ambiguous: it may be ${cell.replace(",", ".")} or ${cell.replace(/[.,]/, "")}`,
    "Save the numbers without thousands separators, and with other than three decimals.",
  );
}

function numberOf(cell: string): number {
  const [, group] = GROUPED.exec(cell) ?? [];
  return Number((group === undefined ? cell : cell.replaceAll(group, "")).replace(",", "."));
}

/** NaN stands for a missing value. */
export function readNumbers(column: Column, notation: Notation): Float64Array {
  const numbers = new Float64Array(column.cells.length);
  let mark: Mark | undefined;
  column.cells.forEach((written, row) => {
    const cell = withPlainMinus(written);
    if (!isNumber(cell)) {
      if (!isMissing(cell)) {
        throw errorInCell(
          column,
          row,
          "is not a number",
          "Correct or delete the row. A unit goes in the header.",
        );
      }
      numbers[row] = Number.NaN;
    } else if (EITHER.test(cell)) {
      mark ??= decimalMark(column, row, notation);
      numbers[row] = Number(cell.replace(otherMark(mark), "").replace(",", "."));
    } else {
      numbers[row] = numberOf(cell);
    }
    if (Math.abs(numbers[row] ?? 0) === Number.POSITIVE_INFINITY)
      throw errorInCell(column, row, "is too large");
  });
  return numbers;
}

/** Numbers from 0, none of them missing. */
export function readAmounts(column: Column, notation: Notation): Float64Array {
  const amounts = readNumbers(column, notation);
  const row = amounts.findIndex((amount) => !(amount >= 0));
  if (row < 0) return amounts;
  throw errorInCell(
    column,
    row,
    Number.isNaN(amounts[row]) ? "is missing" : "is negative",
    column.kind === "rate"
      ? "Write 0 for an outage, or delete the row to let its neighbour's rate hold."
      : "Correct or delete the row.",
  );
}
