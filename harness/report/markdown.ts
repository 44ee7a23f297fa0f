import type { Run } from "../results/run.js";
import type { Summary } from "../stats/summary.js";
import type { Schema } from "../study/study.js";
import { effectTables } from "./effect-tables.js";
import { cornerOf, type Grid } from "./grid.js";
import { repeatParts, setupParts, tuningParts } from "./markdown-setup.js";
import { markdownList, markdownTable, markdownText, shortText } from "./markdown-text.js";
import { type Outline, outlineOf } from "./outline.js";
import { counted, firstFew, shortened } from "./prose.js";
import { type TableBlock, tableBlocks } from "./table-blocks.js";
import type { TextTable } from "./table-rows.js";
import { cellTally } from "./tallies.js";
import { traceSentences } from "./trace-sentences.js";
import { type TroubleList, troubleLists } from "./troubles.js";

/** Of an issue or a comment on GitHub. */
export const MOST_CHARACTERS = 65_536;
/** For the words that go around it in a bug report. */
const SPARE_CHARACTERS = 5000;
const MOST_TABLES = 12;
const MOST_LISTED = 5;
const MOST_PLACES = 3;
const LONGEST_CELL = 60;
const LONGEST_NAME = 200;
const LONGEST_TROUBLE = 300;
const CUT_NOTE = "This summary was cut to fit. report.html has it all.";

/** A run's result as GitHub's Markdown, short enough to paste into a bug report, and ending in a newline. */
export function renderMarkdown(run: Run, summary: Summary, schema: Schema): string {
  const outline = outlineOf(run, summary, schema);
  const opening = openingParts(outline);
  const tables = [...tableBlocks(outline, MOST_TABLES), ...effectTables(outline)].map(blockText);
  const caveats = [...troubleLists(outline).map(troubleText), ...gateParts(outline)];
  const closing = [...setupParts(outline), ...repeatParts(outline)];
  const details = [...listParts("Traces", traceSentences(outline)), ...tuningParts(outline)];
  // What qualifies the figures has its room before they do.
  return fitted(
    [...opening, ...tables, ...caveats, ...details, ...closing],
    [...opening, ...caveats, ...closing, ...tables, ...details],
  );
}

/** The parts that fit a bug report, as one text. They get their room in the order of `byNeed`. */
export function fitted(parts: readonly string[], byNeed = parts): string {
  const kept = fitting(byNeed);
  const shown = parts.filter((part) => kept.has(part));
  return `${[...shown, ...(shown.length < parts.length ? [CUT_NOTE] : [])].join("\n\n")}\n`;
}

function fitting(parts: readonly string[]): Set<string> {
  let room = MOST_CHARACTERS - SPARE_CHARACTERS;
  return new Set(
    parts.filter((part) => {
      const fits = part.length + 2 <= room;
      if (fits) room -= part.length + 2;
      return fits;
    }),
  );
}

function openingParts({ run, summary, study, titles, finding }: Outline): string[] {
  const { startedAt, setup, environment } = run.header;
  const constants = titles.constants();
  const facts = [
    `${startedAt.slice(0, 10)}, ${cellTally(summary.trials)}.`,
    constants !== "" && `Throughout: ${constants}.`,
    setup.tuning.some(({ changes }) => changes.length > 0) &&
      "Some defaults were changed; stock software may be slower.",
  ];
  const notes = [...(setup.standIns ?? []), ...summary.notes];
  return [
    `## ${shortText(study.title ?? `quicgap ${study.workload}`)}`,
    `**${markdownText(finding)}**`,
    shortText(facts.filter(Boolean).join(" ")),
    ...(notes.length > 0 ? [markdownList(notes)] : []),
    ...(environment.fidelity === "reduced" ? listParts("Reduced fidelity", environment.fidelityNotes) : []),
  ];
}

function listParts(heading: string, sentences: readonly string[]): string[] {
  return sentences.length > 0 ? [blockText({ heading, notes: sentences })] : [];
}

function blockText(block: TableBlock | string): string {
  if (typeof block === "string") return shortText(block);
  const { heading, table, grid, notes } = block;
  return [
    `### ${shortText(heading)}`,
    table && tableText(table),
    grid && gridText(grid),
    notes.length > 0 && markdownList(notes),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function tableText({ kind, head, rows }: TextTable): string {
  const names = head
    .with(0, head[0] || "metric")
    .map((name) => shortened(name || (kind === "comparison" ? "verdict" : ""), LONGEST_CELL));
  const cells = rows.map((row) => row.map((cell) => (typeof cell === "string" ? cell : cell.text)));
  return markdownTable(names, cells);
}

function gridText(grid: Grid): string {
  const rows = grid.rows.map(({ name, cells }) => [
    shortened(name, LONGEST_NAME),
    ...cells.map(({ text, notes }) => (notes.length > 0 ? `${text} (${notes.join("; ")})` : text)),
  ]);
  return markdownTable([cornerOf(grid), ...grid.columns.map((name) => shortened(name, LONGEST_NAME))], rows);
}

function troubleText({ heading, noun, all }: TroubleList): string {
  const items = all.map(({ text, count, places }) => {
    const where = places.length > 0 ? ` (In: ${firstFew(places, MOST_PLACES)})` : "";
    return `${counted(count, noun)}: ${shortened(text, LONGEST_TROUBLE)}${where}`;
  });
  return `### ${heading}\n\n${markdownList(items, MOST_LISTED)}`;
}

function gateParts({ summary: { gate }, study }: Outline): string[] {
  if (gate === undefined) return [];
  const heading = `Gate (--fail-on ${study.failOn.join(",")}): ${gate.tripped ? "tripped" : "passed"}`;
  return [blockText({ heading, notes: gate.reasons })];
}
