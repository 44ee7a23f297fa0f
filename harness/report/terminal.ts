import type { Run } from "../results/run.js";
import { type MachineUse, machinesOf } from "../shards/machines.js";
import type { Summary } from "../stats/summary.js";
import type { Schema } from "../study/study.js";
import { compactEffectTables } from "./effect-tables.js";
import { type ExhibitReader, extrasOf } from "./extra-blocks.js";
import { machineSentences } from "./machine-facts.js";
import { type Outline, outlineOf } from "./outline.js";
import { paragraphs, wrapped } from "./plain-text.js";
import { counted, firstFew, shortened, whole } from "./prose.js";
import { type TableBlock, tableBlocks } from "./table-blocks.js";
import { extraBlocks, MOST_TERMINAL_EXTRAS } from "./terminal-extras.js";
import { gridLines } from "./terminal-grid.js";
import { tableLines } from "./terminal-tables.js";
import { traceSentences } from "./trace-sentences.js";
import { type TroubleList, troubleLists } from "./troubles.js";
import { CORRECTION_NOTE } from "./verdicts.js";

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
  const traces = traceSentences(outline);
  const constants = outline.titles.constants();
  const { fidelity, fidelityNotes } = run.header.environment;
  return paragraphs([
    wrapped(outline.finding),
    constants === "" ? [] : wrapped(`Throughout: ${constants}`, 0, 2),
    (run.header.setup.standIns ?? []).flatMap((note) => wrapped(note, 0, 2)),
    ...tableBlocks(outline, MOST_BLOCKS).map(blockLines),
    ...compactEffectTables(outline).map(blockLines),
    traces.length > 0 ? blockLines({ heading: "Traces", notes: traces }) : [],
    ...extraBlocks(extrasOf(outline, exhibitsOf, MOST_TERMINAL_EXTRAS)),
    ...troubleLists(outline).map(troubles),
    machineLines(machinesOf([run])),
    fidelity === "reduced" ? ["Reduced fidelity", ...items(fidelityNotes)] : [],
    summary.notes.flatMap((note) => wrapped(note, 0, 2)),
    gate(outline),
  ]);
}

export function machineLines(machines: readonly MachineUse[]): string[] {
  return machines.length === 0 ? [] : ["Machines", ...items(machineSentences(machines))];
}

function blockLines(block: TableBlock | string): string[] {
  if (typeof block === "string") return wrapped(block, 0, block === CORRECTION_NOTE ? 2 : 0);
  return [
    ...wrapped(block.heading, 0, 4),
    ...(block.table ? tableLines(block.table) : []),
    ...(block.grid ? gridLines(block.grid) : []),
    ...block.notes.flatMap((note) => wrapped(note, 2, 4)),
  ];
}

function troubles({ heading, all, noun }: TroubleList): string[] {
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
