import {
  type DraftFactor,
  type DraftOptions,
  errorAt,
  LIST_OPTIONS,
  labelledLevel,
  SINGLE_OPTIONS,
} from "./draft.js";
import { studyFromDraft } from "./from-draft.js";
import { EXTRA_PURPOSES, type ExtraOptions } from "./purposes.js";
import { quoted } from "./quoted.js";
import type { Schema, Study } from "./study.js";

export type StudyOptions = Partial<
  Record<(typeof SINGLE_OPTIONS)[number] | (typeof LIST_OPTIONS)[number], string>
> &
  ExtraOptions;

export interface StudyFlags {
  /** Comma lists as typed, by factor name. */
  readonly factors: Readonly<Record<string, string>>;
  /** Each as typed: "name=a,b". */
  readonly set: readonly string[];
  readonly options: StudyOptions;
  /** Where relative paths start; by default, the working directory. */
  readonly folder?: string;
}

/** "failOn" is "fail-on". */
export function dashed(option: string): string {
  return option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

/** `\,` is a comma inside an item. Any other backslash is itself. */
function splitList(list: string): string[] {
  return list.split(/(?<!\\),/).map((item) => item.replaceAll("\\,", ","));
}

function factorFromList(name: string, list: string, where: string, folder = "."): DraftFactor {
  return {
    folder,
    key: { text: name, where },
    levels: splitList(list).map((text) => labelledLevel({ text, where })),
  };
}

export function factorsFromSet(set: readonly string[], folder?: string): DraftFactor[] {
  return set.map((assignment) => {
    const sign = assignment.indexOf("=");
    if (sign < 0) {
      throw errorAt(
        { where: "--set" },
        `${quoted(assignment)} has no "="`,
        "Write NAME=LEVEL or NAME=LEVEL,LEVEL.",
      );
    }
    return factorFromList(assignment.slice(0, sign).trim(), assignment.slice(sign + 1), "--set", folder);
  });
}

export function optionsFromFlags(flags: StudyOptions): DraftOptions {
  const options: DraftOptions = {};
  for (const name of SINGLE_OPTIONS) {
    const text = flags[name];
    if (text !== undefined) options[name] = { text, where: `--${dashed(name)}` };
  }
  for (const name of EXTRA_PURPOSES) {
    if (flags[name] !== undefined) options[name] = { text: String(flags[name]), where: `--${name}` };
  }
  for (const name of LIST_OPTIONS) {
    const list = flags[name];
    if (list !== undefined)
      options[name] = splitList(list).map((text) => ({ text, where: `--${dashed(name)}` }));
  }
  return options;
}

export function studyFromFlags(schema: Schema, flags: StudyFlags): Study {
  const factors = Object.entries(flags.factors).map(([name, list]) =>
    factorFromList(name, list, `--${name}`, flags.folder),
  );
  return studyFromDraft(
    {
      factors: [...factors, ...factorsFromSet(flags.set, flags.folder)],
      options: optionsFromFlags(flags.options),
    },
    schema,
  );
}
