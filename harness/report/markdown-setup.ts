import { type MachineUse, machinesOf } from "../shards/machines.js";
import { fromFileCommand, repeatCommand } from "../study/restate.js";
import { machineList } from "./machine-facts.js";
import { markdownCode, markdownDetails, markdownList, markdownTable, shortText } from "./markdown-text.js";
import type { Outline } from "./outline.js";
import { shortened, whole } from "./prose.js";
import { type Fact, type Machine, machineFacts, studyFacts } from "./setup-facts.js";

const MOST_VARIANTS = 3;
const MOST_ROWS = 40;
const LONGEST_CELL = 300;
const LONGEST_COMMAND = 4000;

function cappedTable(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const shown = rows.slice(0, MOST_ROWS).map((row) => row.map((cell) => shortened(cell, LONGEST_CELL)));
  const rest = rows.length > MOST_ROWS ? [[`and ${whole(rows.length - MOST_ROWS)} more`]] : [];
  return markdownTable(head, [...shown, ...rest]);
}

export function tuningParts({ run }: Outline): string[] {
  const variants = run.header.setup.tuning.filter(({ changes }) => changes.length > 0);
  if (variants.length === 0) return [];
  const tables = variants.slice(0, MOST_VARIANTS).flatMap(({ appliesTo, changes }) => [
    shortText(`For ${appliesTo || "every cell"}:`),
    cappedTable(
      ["where", "setting", "stock"],
      changes.map(({ where, line, stock }) => [where, line, stock]),
    ),
  ]);
  const cut = `These are the first ${MOST_VARIANTS} of ${whole(variants.length)}; run.json has them all.`;
  const parts = [...tables, ...(variants.length > MOST_VARIANTS ? [cut] : [])];
  return [markdownDetails("Defaults that --tuning fair changed", parts.join("\n\n"))];
}

export function environmentPart(machine: Machine, machines: readonly MachineUse[] = []): string {
  const each =
    machines.length === 0
      ? ""
      : `\n\n${cappedTable(["machine", "what it ran, and with what"], machineList(machines))}`;
  const facts: Fact[] = [...machineFacts(machine, machines), ...Object.entries(machine.environment.versions)];
  return `### Environment\n\n${cappedTable(["what", "value"], facts)}${each}`;
}

export function setupParts(outline: Outline): string[] {
  const { setup } = outline.run.header;
  const study = [
    cappedTable(["study", ""], studyFacts(outline)),
    ...(setup.unequal.length > 0 ? ["What could not be made equal:", markdownList(setup.unequal)] : []),
  ];
  return [
    markdownDetails("The study", study.join("\n\n")),
    environmentPart(outline.run.header, machinesOf([outline.run])),
  ];
}

export function repeatParts({ study, schema, run: { header } }: Outline): string[] {
  const inFull = repeatCommand(study, schema, header.ends);
  // A command that is cut short would run another study.
  const command = inFull.length > LONGEST_COMMAND ? fromFileCommand(header.ends) : inFull;
  const needsFolder = header.traces || header.inputs || command === fromFileCommand(header.ends);
  const parts = [
    "### Repeat it",
    markdownCode(command, "sh"),
    ...(needsFolder ? ["Run it in the run's folder, which has the files that it names."] : []),
  ];
  return [parts.join("\n\n")];
}
