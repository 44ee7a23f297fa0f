import { InputError } from "../../errors.js";
import { errorOnLine, type TraceText } from "../file-text.js";
import { visitRows } from "./cells.js";
import type { Column } from "./column.js";
import { type Layout, widthOf } from "./layout.js";
import type { Notation } from "./numbers.js";

export interface Table {
  readonly notation: Notation;
  /** `kind` is one that was asked for. */
  column(kind: string): Column;
}

export function requireLayout({ name }: TraceText, layout: Layout | undefined): Layout {
  if (layout !== undefined) return layout;
  throw new InputError(
    `${name}: found no rows of times and rates`,
    "A table has a header such as time_s,rate_mbps, and rows of numbers under it.",
  );
}

/** Keeps only the wanted columns, given by kind and place, so that a wide file costs little memory. */
export function readTable(
  source: TraceText,
  layout: Layout,
  wanted: Record<string, number | undefined>,
): Table {
  const lines: number[] = [];
  const kept = Object.entries(wanted).flatMap(([kind, index]) =>
    index === undefined ? [] : [{ file: source.name, kind, index, lines, cells: [] as string[] }],
  );
  const { header, delimiter } = layout;
  const width = header?.headings.length ?? kept.length;
  const isHeaderAgain = (cells: readonly string[]): boolean =>
    kept.every(({ index }) => cells[index] === header?.headings[index]?.text && cells[index] !== undefined);
  visitRows(source, layout.first, delimiter, (cells, line) => {
    if (widthOf(cells) > width) {
      throw errorOnLine(
        source.name,
        line,
        `${widthOf(cells)} cells, where ${header ? "the header has" : "a file without a header has"} ${width}`,
        header ? "Name every column in the header." : "Add a header such as time_s,rate_mbps,rtt_ms.",
        ...(delimiter === "," ? ["With decimal commas, put semicolons or tabs between the cells."] : []),
      );
    }
    // Loggers repeat the header when they append to a file.
    if (isHeaderAgain(cells)) return;
    lines.push(line);
    for (const column of kept) column.cells.push(cells[column.index] ?? "");
  });
  return {
    notation: { hasSemicolons: delimiter === ";", columns: kept },
    column: (kind) =>
      kept.find((column) => column.kind === kind) ?? { file: source.name, kind, lines, cells: [] },
  };
}
