import { stringify } from "csv-stringify/sync";
import type { Schema } from "../study/study.js";
import type { Run } from "./run.js";
import type { Trial } from "./trial.js";

type Field = string | number | null | undefined;
type Column = readonly [name: string, read: (trial: Trial) => Field];

const IDENTITY: readonly Column[] = [
  ["id", (trial) => trial.id],
  ["round", (trial) => trial.round],
  ["purpose", (trial) => trial.purpose],
];

const OUTCOME: readonly Column[] = [
  ["status", (trial) => trial.status],
  ["error", (trial) => trial.error],
  ["observedProtocol", (trial) => trial.observedProtocol],
  ["witnesses", (trial) => trial.witnesses.join(" ")],
];

const CIRCUMSTANCES: readonly Column[] = [
  ["bottleneck", (trial) => trial.bottleneck?.cause],
  ["warnings", (trial) => trial.warnings.join(" | ")],
  ["startedAt", (trial) => trial.startedAt],
  ["elapsedMs", (trial) => trial.elapsedMs],
];

const MACHINE: Column = ["machine", (trial) => trial.machine];

/** `trials.csv`: one row per trial, in the order in which they ran. */
export function trialsCsv(run: Run, schema: Schema): string {
  const circumstances = run.header.machines ? [...CIRCUMSTANCES, MACHINE] : CIRCUMSTANCES;
  const taken = new Set([...IDENTITY, ...OUTCOME, ...circumstances].map(([name]) => name));
  const declared = {
    factors: schema.factors,
    metrics: [...schema.metrics, ...Object.values(schema.extraMetrics ?? {}).flat()],
  };
  const columnsOf = (kind: "factors" | "metrics", prefix: string): Column[] => {
    const names = new Set(declared[kind].map(({ name }) => name));
    for (const trial of run.trials) for (const name of Object.keys(trial[kind])) names.add(name);
    return [...names].map((name) => {
      // Users name factors too, and may call one "status".
      let heading = name;
      while (taken.has(heading)) heading = `${prefix}.${heading}`;
      taken.add(heading);
      return [heading, (trial) => (Object.hasOwn(trial[kind], name) ? trial[kind][name] : undefined)];
    });
  };
  const metrics = columnsOf("metrics", "metric");
  const columns = [...IDENTITY, ...columnsOf("factors", "factor"), ...OUTCOME, ...metrics, ...circumstances];
  const rows = run.trials.map((trial) => columns.map(([, read]) => read(trial)));
  return csvText([columns.map(([name]) => name), ...rows]);
}

export function csvText(rows: readonly (readonly Field[])[]): string {
  // Some spreadsheets also split at a semicolon or a tab, which would start a field that is not escaped.
  return stringify([...rows], { escape_formulas: true, quoted_match: /[;\t\r]/ });
}
