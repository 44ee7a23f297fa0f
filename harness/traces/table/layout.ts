import { COMMENT, filledLines, type Line, type TraceText } from "../file-text.js";
import { type Delimiter, splitLine } from "./cells.js";
import { type Heading, isUnitAlone, readHeading } from "./heading.js";
import { isMissing, isNumber } from "./numbers.js";
import { isClockTime } from "./times.js";

export interface Header {
  readonly line: number;
  readonly headings: readonly Heading[];
}

/** Where a text's table starts, below any title, and how its rows are split. */
export interface Layout {
  readonly delimiter: Delimiter;
  readonly header?: Header;
  readonly first: Line;
  /** The first row's cells, less any empty ones at its end. */
  readonly width: number;
}

interface Candidate extends Header {
  readonly delimiter: Delimiter;
  readonly isComment: boolean;
  /** How many of time and rate it names. */
  readonly named: number;
}

const MOST_TITLE_LINES = 1000;
const MOST_TITLE_CHARACTERS = 200_000;
const MOST_LINE_CHARACTERS = 20_000;
const MARKS: readonly Delimiter[] = [";", "\t", ",", "|"];

function isValue(cell: string): boolean {
  return isNumber(cell) || isClockTime(cell);
}

export function widthOf(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell !== "") + 1;
}

function headerCells(text: string, delimiter: Delimiter): string[] {
  if (delimiter !== " ") return splitLine(text, delimiter);
  // "time (s) rate (kbit/s)" is two names.
  return text.trim().split(/(?<!\s)\s+(?![\s([])/);
}

function candidateOn(line: Line): Candidate | undefined {
  const isComment = COMMENT.test(line.text);
  let best: Candidate | undefined;
  for (const delimiter of [...MARKS, " "] as const) {
    const cells = headerCells(line.text.replace(/^[ \t]*(?:#+|\/\/|%)/, ""), delimiter);
    if (cells.filter((cell) => cell !== "").length < 2 || cells.some(isValue)) continue;
    const headings = cells.map(readHeading);
    const hasTime = headings.some(({ role }) => role === "time" || role === "duration");
    const named = Number(hasTime) + Number(headings.some(({ role }) => role === "rate"));
    // Any sentence splits at its spaces, and a comment is a header only when it clearly is one.
    if ((delimiter === " " || isComment) && named < 2) continue;
    if (named > (best?.named ?? -1)) best = { line: line.number, headings, delimiter, isComment, named };
  }
  return best;
}

/** The delimiter by which a line is nothing but values, if there is one. */
function bareDelimiter(text: string): Delimiter | undefined {
  const splits = ([";", " ", ",", "|"] as const).filter((delimiter) => {
    const [first = "", ...rest] = splitLine(text, delimiter);
    return isValue(first) && rest.every((cell) => isValue(cell) || isMissing(cell));
  });
  return splits.find((delimiter) => splitLine(text, delimiter).length > 1) ?? (splits[0] && " ");
}

function layoutUnder(header: Candidate, lines: readonly Line[], line: Line): Layout | undefined {
  // Names in a comment are often set off by spaces, above rows that are not.
  const delimiter = header.isComment ? (bareDelimiter(line.text) ?? header.delimiter) : header.delimiter;
  const cells = splitLine(line.text, delimiter);
  const time = header.headings.find(({ role }) => role === "time" || role === "duration");
  if (!cells.some(isValue) || cells.length < 2) return undefined;
  const isProse = header.isComment || header.delimiter === " ";
  if (isProse && widthOf(cells) < header.headings.length && bareDelimiter(line.text)) return undefined;
  const saysNoUnit = header.headings.every(({ rateUnit }) => rateUnit === undefined);
  if (header.isComment && saysNoUnit && time?.index === 0 && widthOf(cells) === 2) return undefined;

  const below = lines.filter(({ number, text }) => number > header.line && !COMMENT.test(text));
  const units = splitLine(below[0]?.text ?? "", delimiter);
  const hasUnitRow = units.some(isUnitAlone) && !units.some(isValue);
  const headings = hasUnitRow
    ? header.headings.map(({ text, index }) => readHeading(`${text} ${units[index] ?? ""}`.trim(), index))
    : header.headings;
  const first = below.slice(Number(hasUnitRow)).find(({ text }) => !/^[\s,;|+:=-]*$/.test(text)) ?? line;
  return { delimiter, header: { line: header.line, headings }, first, width: widthOf(cells) };
}

/** Whether the line above bare rows is one of them with a slip in it, to be reported and not skipped as a title. */
function isSpoiltRow({ text }: Line, delimiter: Delimiter, width: number): boolean {
  const cells = splitLine(text, delimiter);
  if (COMMENT.test(text) || cells.length !== width) return false;
  const [first = ""] = cells;
  // Among spaces, "Trace 25" is a title.
  const isSpaced = delimiter === " " && !text.includes("\t");
  return isSpaced ? isValue(first) || (width > 1 && isMissing(first)) : cells.some(isValue);
}

function bareLayout(line: Line, delimiter: Delimiter, above?: Line, below?: Line): Layout {
  const widths = [line, below ?? line].map(({ text }) =>
    COMMENT.test(text) ? 0 : widthOf(splitLine(text, bareDelimiter(text) ?? delimiter)),
  );
  const width = Math.max(...widths);
  if (above === undefined) return { delimiter, first: line, width };
  const heading = readHeading(above.text.trim(), 0);
  if (width === 1 && heading.rateUnit !== undefined && !/\d/.test(heading.text)) {
    return { delimiter, header: { line: above.number, headings: [heading] }, first: line, width };
  }
  return { delimiter, first: isSpoiltRow(above, delimiter, width) ? above : line, width };
}

function openingLines(text: string): Line[] {
  const lines: Line[] = [];
  let characters = 0;
  for (const line of filledLines(text)) {
    if (characters > MOST_TITLE_CHARACTERS) break;
    characters += line.text.length;
    if (lines.push({ ...line, text: line.text.slice(0, MOST_LINE_CHARACTERS) }) > MOST_TITLE_LINES) break;
  }
  return lines;
}

function isBetter(candidate: Candidate, header: Candidate | undefined): boolean {
  if (header === undefined || header.isComment) return true;
  const isUnitRow = candidate.headings.every(({ text }) => text === "" || isUnitAlone(text) || text === "-");
  return !candidate.isComment && !isUnitRow && candidate.named >= header.named;
}

/** Nothing when the text has no row of numbers near its top. */
export function findLayout({ text }: TraceText): Layout | undefined {
  const lines = openingLines(text);
  let header: Candidate | undefined;
  // A table of metadata may stand above the real one, so a header that names too little is only a fallback.
  let fallback: Layout | undefined;
  for (const [at, line] of lines.entries()) {
    const layout = header && !COMMENT.test(line.text) ? layoutUnder(header, lines, line) : undefined;
    if (layout !== undefined && header?.named === 2) return layout;
    fallback = fallback?.header?.line === layout?.header?.line ? fallback : (layout ?? fallback);
    const next = lines[at + 1];
    const delimiter = bareDelimiter(line.text);
    const isAboveHeader = next !== undefined && !COMMENT.test(next.text) && candidateOn(next)?.named === 2;
    if (delimiter !== undefined && !isAboveHeader) {
      return fallback ?? bareLayout(line, delimiter, lines[at - 1], next);
    }
    const candidate = candidateOn(line);
    if (candidate !== undefined && isBetter(candidate, header)) header = candidate;
  }
  return fallback;
}
