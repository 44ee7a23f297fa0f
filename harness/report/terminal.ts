import type { Run } from "../results/run.js";
import type { CellSummary, Summary } from "../stats/summary.js";
import type { Schema } from "../study/study.js";
import { type ExhibitReader, extrasOf } from "./extra-blocks.js";
import { foremostGroups, type Group } from "./groups.js";
import { cellFinder, judged, sideOf, sidesOfRun } from "./limits.js";
import { type Outline, outlineOf, subjectsLeftOut } from "./outline.js";
import { paragraphs, wrapped } from "./plain-text.js";
import { counted, firstFew, shortened, whole } from "./prose.js";
import { mismatchNotes } from "./surveys.js";
import { cellTally, groupTally, runNotes } from "./tallies.js";
import { acrossBlocks } from "./terminal-across.js";
import { extraBlocks, MOST_TERMINAL_EXTRAS } from "./terminal-extras.js";
import { limitLines } from "./terminal-limits.js";
import { comparisonTable, meansTable } from "./terminal-tables.js";
import { traceLines } from "./terminal-traces.js";
import { comparisonWarnings, failures, type Trouble, trialWarnings, unsupportedCells } from "./troubles.js";
import { CORRECTION_NOTE, isWeakenedByCorrection } from "./verdicts.js";

const MOST_BLOCKS = 40;
const MOST_LISTED = 8;
const MOST_PLACES = 3;
const MOST_LINES = 6;
const LONGEST_TEXT = 400;

/** A run's result as plain text, ending in a newline. */
export function renderTerminal(
  run: Run,
  summary: Summary,
  schema: Schema,
  exhibitsOf: ExhibitReader = () => [],
): string {
  const outline = outlineOf(run, summary, schema);
  const { titles, allGroups, leading } = outline;
  const constants = titles.constants();
  const { fidelity, fidelityNotes } = run.header.environment;
  return paragraphs([
    wrapped(outline.finding),
    constants === "" ? [] : wrapped(`Throughout: ${constants}`, 0, 2),
    (run.header.setup.standIns ?? []).flatMap((note) => wrapped(note, 0, 2)),
    ...acrossBlocks(outline),
    ...groupBlocks(outline),
    ...cellBlocks(outline),
    limitTally(outline),
    traceLines(outline),
    ...extraBlocks(extrasOf(outline, exhibitsOf, MOST_TERMINAL_EXTRAS)),
    troubles("Failed trials", failures(run.trials, titles), "trial"),
    troubles("Warnings about trials", trialWarnings(run.trials, titles), "trial"),
    troubles("Warnings about comparisons", comparisonWarnings(allGroups, leading, titles), "comparison"),
    troubles("Unsupported, so not run", unsupportedCells(summary, titles), "cell"),
    fidelity === "reduced" ? ["Reduced fidelity", ...items(fidelityNotes)] : [],
    runNotes(summary).flatMap((note) => wrapped(note, 0, 2)),
    gate(outline),
  ]);
}

function groupBlocks(outline: Outline): string[][] {
  const { groups, headline, leading } = outline;
  const shown = foremostGroups(groups, headline, MOST_BLOCKS);
  const cellsOf = cellFinder(outline);
  const starred = shown.some(({ byMetric }) =>
    leading.some(({ name }) => {
      const comparison = byMetric.get(name);
      return comparison !== undefined && isWeakenedByCorrection(comparison);
    }),
  );
  const cut = `These are the ${MOST_BLOCKS} clearest gaps of ${whole(groups.length)}; summary.json has them all.`;
  return [
    ...shown.map((group) => groupBlock(group, cellsOf(group), outline)),
    starred ? wrapped(CORRECTION_NOTE, 0, 2) : [],
    shown.length < groups.length ? wrapped(cut) : [],
    wrapped(subjectsLeftOut(outline) || ""),
  ];
}

function groupBlock(
  group: Group,
  cells: readonly CellSummary[][],
  { titles, leading, headline }: Outline,
): string[] {
  const names = titles.sides(group.baseline, group.candidate);
  const heading = [titles.comparison(group), groupTally(group, names)].filter(Boolean).join(", ");
  const body =
    group.n === 0 ? ["  No round has a result on both sides."] : comparisonTable(group, leading, names);
  const notes = mismatchNotes(group.byMetric.get(headline.name)).flatMap((note) =>
    wrapped(`Warning: ${note}`, 2, 4),
  );
  const limits = limitLines(names.flatMap((name, side) => sideOf(name, cells[side] ?? [])));
  return [...wrapped(heading, 0, 4), ...body, ...notes, ...limits];
}

function cellBlocks({ loneCells, titles, leading }: Outline): string[][] {
  const block = (cell: CellSummary): string[] => [
    ...wrapped(`${titles.cell(cell.factors)}, ${cellTally(cell)}`, 0, 4),
    ...(cell.ok === 0 ? ["  No trial has a result."] : meansTable(cell, leading)),
    ...limitLines(sideOf("", [cell])),
  ];
  const cut = `These are the first ${MOST_BLOCKS} cells of ${whole(loneCells.length)}; summary.json has them all.`;
  return [...loneCells.slice(0, MOST_BLOCKS).map(block), loneCells.length > MOST_BLOCKS ? [cut] : []];
}

/** For a run that has more cells than its tables show. */
function limitTally(outline: Outline): string[] {
  const { groups, allGroups, loneCells, summary } = outline;
  const isCut = groups.length < allGroups.length || Math.max(groups.length, loneCells.length) > MOST_BLOCKS;
  const count = judged(summary.cells).length;
  return isCut && count > 0 ? [`In all ${counted(count, "cell")}`, ...limitLines(sidesOfRun(outline))] : [];
}

function troubles(heading: string, all: readonly Trouble[], noun: string): string[] {
  if (all.length === 0) return [];
  const lines = all
    .slice(0, MOST_LISTED)
    .flatMap(({ text, count, places, evidence }) => [
      ...`${counted(count, noun)}: ${shortened(text, LONGEST_TEXT)}`
        .split("\n", MOST_LINES)
        .flatMap((line, index) => wrapped(line, index === 0 ? 2 : 4, 4)),
      ...(places.length > 0 ? wrapped(`In: ${firstFew(places, MOST_PLACES)}`, 4, 6) : []),
      ...(evidence.length > 0 ? wrapped(`See: ${firstFew(evidence, MOST_PLACES)}`, 4, 6) : []),
    ]);
  return [heading, ...lines, ...more(all.length)];
}

function items(sentences: readonly string[]): string[] {
  return [
    ...sentences.slice(0, MOST_LISTED).flatMap((text) => wrapped(text, 2, 4)),
    ...more(sentences.length),
  ];
}

function more(total: number): string[] {
  return total > MOST_LISTED ? [`  and ${whole(total - MOST_LISTED)} more`] : [];
}

function gate({ summary, study }: Outline): string[] {
  if (summary.gate === undefined) return [];
  const heading = `Gate (--fail-on ${study.failOn.join(",")}): ${summary.gate.tripped ? "tripped" : "passed"}`;
  return [heading, ...items(summary.gate.reasons)];
}
