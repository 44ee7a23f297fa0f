import type { InputRecord, RunHeader } from "../results/run.js";
import { setsOf } from "../study/cells.js";
import type { Levels } from "../study/factor.js";
import { parseInputLevel } from "../study/input-level.js";
import { storedInput } from "../study/input-store.js";
import type { Schema } from "../study/study.js";
import type { Job } from "./job.js";

function inputsIn(settings: readonly Levels[], schema: Schema): Omit<InputRecord, "sha256">[] {
  return schema.factors
    .filter(({ files }) => files?.openLink !== undefined)
    .flatMap(({ name }) =>
      [...new Set(settings.flatMap((levels) => levels[name] ?? []))]
        .filter((level) => parseInputLevel(level) !== undefined)
        .map((path) => ({ factor: name, path })),
    );
}

/** Unsupported cells' files too, since `study.yaml` names them. */
export function inputRecords({ study, schema }: Job): InputRecord[] {
  const settings = Object.entries(study.factors).flatMap(([key, levels]) =>
    levels.map((level) => setsOf(key, level)),
  );
  return inputsIn(settings, schema).map((input) => ({ ...input, sha256: storedInput(input.path).sha256 }));
}

/** Each original, by the path of its link within the run's folder. */
export function inputLinks(records: readonly InputRecord[]): Map<string, string> {
  return new Map(records.map(({ path }) => [path, storedInput(path).path]));
}

/** Makes a run's links the source of its files. Each is read, and checked, when it is first needed. */
export function openInputLinks(runDir: string, { inputs = [] }: RunHeader, schema: Schema): void {
  for (const { factor, path, sha256 } of inputs)
    schema.factors.find(({ name }) => name === factor)?.files?.openLink?.(runDir, path, sha256);
}

/** Throws an `InputError` if a file that a cell needs is missing or has changed. */
export function requireInputs({ plan, schema }: Job): void {
  const settings = plan.cells.map((cell) => cell.settings);
  for (const { path } of inputsIn(settings, schema)) storedInput(path);
}
