import type { Run } from "../results/run.js";
import type { CellSummary, Summary } from "../stats/summary.js";
import type { Schema } from "../study/study.js";
import { foremostGroups, type Group } from "./groups.js";
import { type Outline, outlineOf, subjectsLeftOut } from "./outline.js";
import { paragraphs, wrapped } from "./plain-text.js";
import { counted, firstFew, shortened, whole } from "./prose.js";
import { mismatchNotes } from "./surveys.js";
import { cellTally, groupTally, runNotes } from "./tallies.js";
import { acrossBlocks } from "./terminal-across.js";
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
export function renderTerminal(run: Run, summary: Summary, schema: Schema): string {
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
    traceLines(outline),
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
  const starred = shown.some(({ byMetric }) =>
    leading.some(({ name }) => {
      const comparison = byMetric.get(name);
      return comparison !== undefined && isWeakenedByCorrection(comparison);
    }),
  );
  const cut = `These are the ${MOST_BLOCKS} clearest gaps of ${whole(groups.length)}; summary.json has them all.`;
  return [
    ...shown.map((group) => groupBlock(group, outline)),
    starred ? wrapped(CORRECTION_NOTE, 0, 2) : [],
    shown.length < groups.length ? wrapped(cut) : [],
    wrapped(subjectsLeftOut(outline) || ""),
  ];
}

function groupBlock(group: Group, { titles, leading, headline }: Outline): string[] {
  const names = titles.sides(group.baseline, group.candidate);
  const heading = [titles.comparison(group), groupTally(group, names)].filter(Boolean).join(", ");
  const body =
    group.n === 0 ? ["  No round has a result on both sides."] : comparisonTable(group, leading, names);
  const notes = mismatchNotes(group.byMetric.get(headline.name)).flatMap((note) =>
    wrapped(`Warning: ${note}`, 2, 4),
  );
  return [...wrapped(heading, 0, 4), ...body, ...notes];
}

function cellBlocks({ loneCells, titles, leading }: Outline): string[][] {
  const block = (cell: CellSummary): string[] => [
    ...wrapped(`${titles.cell(cell.factors)}, ${cellTally(cell)}`, 0, 4),
    ...(cell.ok === 0 ? ["  No trial has a result."] : meansTable(cell, leading)),
  ];
  const cut = `These are the first ${MOST_BLOCKS} cells of ${whole(loneCells.length)}; summary.json has them all.`;
  return [...loneCells.slice(0, MOST_BLOCKS).map(block), loneCells.length > MOST_BLOCKS ? [cut] : []];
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
