import { CsvError, parse } from "csv-parse/sync";
import { COMMENT, errorOnLine, filledLines, type Line, type TraceText } from "../file-text.js";

/** A space stands for any run of blanks, and for tabs, which hand-edited files mix with them. */
export type Delimiter = ";" | "\t" | "," | "|" | " ";

const CSV = { relax_quotes: true, relax_column_count: true } as const;

function tidied(cells: readonly string[]): string[] {
  // A space after the delimiter makes csv-parse keep a field's quotes.
  return cells.map((cell) => (cell.includes('"') ? cell.replaceAll('"', "") : cell).trim());
}

export function splitLine(text: string, delimiter: Delimiter): string[] {
  if (delimiter === " ") {
    const line = text.trim();
    return tidied(line.split(line.includes("\t") ? /\t+/ : / +/));
  }
  if (!text.includes('"')) return tidied(text.split(delimiter));
  const [cells] = parse(text, { ...CSV, delimiter, skip_records_with_error: true });
  return tidied(cells ?? text.split(delimiter));
}

type Visit = (cells: readonly string[], line: number) => void;

function visitQuotedRows({ name, text }: TraceText, first: Line, delimiter: Delimiter, visit: Visit): void {
  let line = first.number;
  try {
    // A comment may hold a lone quote, so it must not reach the parser.
    const rows = text.slice(first.offset).replace(/^[#/%].*/gm, (row) => (COMMENT.test(row) ? "" : row));
    parse(rows, {
      ...CSV,
      delimiter,
      record_delimiter: "\n",
      on_record: (record, { lines }) => {
        const cells = tidied(record);
        if (cells.some((cell) => cell !== "") && !COMMENT.test(cells[0] ?? "")) visit(cells, line);
        line = first.number + lines;
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw errorOnLine(name, line, "a quote is opened and never closed", "Close it, or delete it.");
  }
}

/** Calls `visit` for each row from `first` on, except blank ones and comments. */
export function visitRows(source: TraceText, first: Line, delimiter: Delimiter, visit: Visit): void {
  if (delimiter !== " " && source.text.includes('"', first.offset)) {
    visitQuotedRows(source, first, delimiter, visit);
    return;
  }
  for (const { text, number } of filledLines(source.text, first)) {
    if (!COMMENT.test(text)) visit(splitLine(text, delimiter), number);
  }
}
