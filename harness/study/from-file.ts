import { dirname } from "node:path";
import type { InputError } from "../errors.js";
import {
  type DraftFactor,
  type DraftLevel,
  type DraftOptions,
  errorAt,
  type Given,
  LIST_OPTIONS,
  labelledLevel,
  placed,
  SINGLE_OPTIONS,
} from "./draft.js";
import { familyOf } from "./families.js";
import { readStudyText } from "./file-text.js";
import { studyFromDraft } from "./from-draft.js";
import { dashed, factorsFromSet, optionsFromFlags, type StudyOptions } from "./from-flags.js";
import { unknownName } from "./nearest.js";
import { EXTRA_PURPOSES } from "./purposes.js";
import { quoted } from "./quoted.js";
import type { Schema, Study } from "./study.js";
import { type Entry, parseTree, type Tree } from "./yaml-tree.js";

const KEYS = ["workload", "factors", ...SINGLE_OPTIONS, ...LIST_OPTIONS, ...EXTRA_PURPOSES] as const;
type Key = (typeof KEYS)[number];

export interface StudyOverrides {
  readonly options: StudyOptions;
  readonly set: readonly string[];
  /** Where the relative paths of `set` start. Those of the file start beside it. */
  readonly folder?: string;
}

function keyCalled(text: string): Key | undefined {
  return KEYS.find((key) => text === key || text === dashed(key));
}

function textOf(value: Tree, key: Given): Given {
  if (value.kind !== "text")
    throw errorAt(value, `${quoted(key.text)} takes one value, and this is a ${value.kind}`);
  if (value.text.trim() === "") throw errorAt(key, `${quoted(key.text)} has no value`);
  return value;
}

/** A string where a list could stand. If it turns out wrong, a comma in it is the likely cause. */
function itemOf(value: Tree, key: Given): Given {
  const given = textOf(value, key);
  if (!given.text.includes(",")) return given;
  return {
    ...given,
    hint: "A YAML string is never split at commas. For several values, write a list: [a, b].",
  };
}

function namedLevel({ key: name, value }: Entry): DraftLevel {
  if (value.kind !== "mapping") return { name, level: textOf(value, name) };
  const settings = value.entries.map(({ key, value: level }) => ({ factor: key, level: textOf(level, key) }));
  return { name, settings };
}

function levelsOf(value: Tree, key: Given): DraftLevel[] {
  return (value.kind === "list" ? value.items : [value]).flatMap((item) => {
    if (item.kind === "mapping") return item.entries.map(namedLevel);
    if (item.kind === "list") throw errorAt(item, `a level of ${quoted(key.text)} cannot be a list`);
    const given = itemOf(item, key);
    // "a=1gbit,b=2gbit" would otherwise pass as one level named "a=1gbit,b".
    return given.text.includes(",") ? { level: given } : labelledLevel(given);
  });
}

function factorsOf(factors: Tree | undefined, folder: string): DraftFactor[] {
  if (factors === undefined || (factors.kind === "text" && factors.text === "")) return [];
  if (factors.kind !== "mapping") {
    throw errorAt(
      factors,
      '"factors" must be a mapping',
      'Write each on a line of its own, as "NAME: [LEVEL, LEVEL]".',
    );
  }
  return factors.entries.map(({ key, value }) => {
    const isMisplaced = keyCalled(key.text) !== undefined && value.kind !== "mapping";
    const hint = `${quoted(key.text)} belongs at the top level, not under "factors".`;
    return { key: isMisplaced ? { ...key, hint } : key, levels: levelsOf(value, key), folder };
  });
}

function unknownKey(key: Given, schemas: readonly Schema[]): InputError {
  const isFactor = schemas.some(
    (schema) => schema.factors.some(({ name }) => name === key.text) || familyOf(schema, key.text),
  );
  if (!isFactor) return placed(key, unknownName("key", key.text, KEYS));
  return errorAt(key, `unknown key ${quoted(key.text)}`, 'It is a factor: indent it under "factors:".');
}

function topLevelOf(tree: Tree, schemas: readonly Schema[]): Map<Key, Entry> {
  if (tree.kind !== "mapping") {
    throw errorAt(
      tree,
      "this is not a study",
      'A study file is a mapping, with lines such as "workload: NAME".',
    );
  }
  const entries = new Map<Key, Entry>();
  for (const entry of tree.entries) {
    const key = keyCalled(entry.key.text);
    if (key === undefined) throw unknownKey(entry.key, schemas);
    const first = entries.get(key)?.key;
    if (first !== undefined) {
      throw errorAt(entry.key, `duplicate key ${quoted(entry.key.text)}`, `It is also at ${first.where}.`);
    }
    entries.set(key, entry);
  }
  return entries;
}

function schemaOf(workload: Entry | undefined, tree: Tree, schemas: readonly Schema[]): Schema {
  const known = schemas.map((schema) => schema.workload);
  if (workload === undefined)
    throw errorAt(tree, 'the study has no "workload"', `Choose from: ${known.join(", ")}.`);
  const given = textOf(workload.value, workload.key);
  const schema = schemas.find((each) => each.workload === given.text.trim().toLowerCase());
  if (schema === undefined) throw placed(given, unknownName("workload", given.text, known));
  return schema;
}

function optionsOf(entries: ReadonlyMap<Key, Entry>): DraftOptions {
  const options: DraftOptions = {};
  for (const name of [...SINGLE_OPTIONS, ...EXTRA_PURPOSES]) {
    const entry = entries.get(name);
    if (entry !== undefined) options[name] = textOf(entry.value, entry.key);
  }
  for (const name of LIST_OPTIONS) {
    const entry = entries.get(name);
    if (entry === undefined) continue;
    const items = entry.value.kind === "list" ? entry.value.items : [entry.value];
    options[name] = items.map((item) => itemOf(item, entry.key));
  }
  return options;
}

/** A study's keys, parsed and not yet checked. */
export interface StudyText {
  readonly tree: Tree;
  /** Where its relative paths start. */
  readonly folder: string;
}

/** Reads YAML or JSON, and only once, since the file may be a pipe. */
export function studyTextOf(path: string): StudyText {
  return { tree: parseTree(readStudyText(path), path), folder: dirname(path) };
}

/** A factor replaces the one of its name, and those that its named levels set. */
function overridden(factors: readonly DraftFactor[], overrides: readonly DraftFactor[]): DraftFactor[] {
  const names = overrides.flatMap(({ key, levels }) => [
    key.text,
    ...levels.flatMap((level) =>
      "settings" in level ? level.settings.map(({ factor }) => factor.text) : [],
    ),
  ]);
  return [...factors.filter(({ key }) => !names.includes(key.text)), ...overrides];
}

export function schemaOfText({ tree }: StudyText, schemas: readonly Schema[]): Schema {
  return schemaOf(topLevelOf(tree, schemas).get("workload"), tree, schemas);
}

/** `changes`, and then the overrides, replace the text's options and factors of the same names. */
export function studyFromText(
  text: StudyText,
  schemas: readonly Schema[],
  overrides: StudyOverrides,
  changes?: StudyText,
): Study {
  const entries = topLevelOf(text.tree, schemas);
  const schema = schemaOf(entries.get("workload"), text.tree, schemas);
  const changed = changes ? topLevelOf(changes.tree, schemas) : new Map<Key, Entry>();
  const workload = changed.get("workload");
  if (workload)
    throw errorAt(workload.key, "a suite cannot change a study's workload", "Name another study.");
  const factors = [
    factorsOf(entries.get("factors")?.value, text.folder),
    factorsOf(changed.get("factors")?.value, changes?.folder ?? text.folder),
    factorsFromSet(overrides.set, overrides.folder),
  ];
  const draft = {
    where: (entries.get("factors")?.key ?? text.tree).where,
    factors: factors.reduce(overridden),
    options: { ...optionsOf(entries), ...optionsOf(changed), ...optionsFromFlags(overrides.options) },
  };
  return studyFromDraft(draft, schema);
}

export function studyFromFile(path: string, schemas: readonly Schema[], overrides: StudyOverrides): Study {
  return studyFromText(studyTextOf(path), schemas, overrides);
}
