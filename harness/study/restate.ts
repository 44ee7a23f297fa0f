import { Document, Pair, Scalar, YAMLMap, YAMLSeq } from "yaml";
import type { Ends } from "../results/run.js";
import { defaultCompare } from "./from-draft.js";
import { dashed } from "./from-flags.js";
import { DEFAULT_MARGIN, defaultMetric } from "./options.js";
import { extraPurposesOf } from "./purposes.js";
import type { Level, Schema, Study } from "./study.js";
import { canonicalDuration, canonicalPercent } from "./units.js";

/** The name under which a run's folder holds `studyFileText`. */
export const STUDY_FILE_NAME = "study.yaml";

type Option = readonly [name: string, value: string | readonly string[] | undefined];

function optionsOf(study: Study): Option[] {
  const { precision, maxTimeS } = study;
  return [
    ["compare", study.compare],
    ["rounds", String(study.rounds)],
    ["extraRounds", study.extraRounds?.toString()],
    ["precision", precision === undefined ? undefined : canonicalPercent(precision)],
    ["margin", canonicalPercent(study.margin)],
    ["metric", study.metric],
    ["failOn", study.failOn.length === 0 ? undefined : study.failOn],
    ["maxTime", maxTimeS === undefined ? undefined : canonicalDuration(maxTimeS * 1000)],
    ["title", study.title],
    ["seed", String(study.seed)],
  ];
}

function textNode(text: string): Scalar {
  const node = new Scalar(text);
  if (!/^[\p{L}\d][\p{L}\d .%/-]*$/u.test(text)) node.type = Scalar.QUOTE_DOUBLE;
  return node;
}

function listNode(items: readonly unknown[], flow: boolean): YAMLSeq {
  return Object.assign(new YAMLSeq(), { items: [...items], flow });
}

function mappingNode(entries: readonly (readonly [string, unknown])[], flow = false): YAMLMap {
  return Object.assign(new YAMLMap(), {
    items: entries.map(([key, value]) => new Pair(textNode(key), value)),
    flow,
  });
}

/** The level that a name stands for, if it only labels a level of its own key. */
function labelledBy(key: string, sets: Readonly<Record<string, string>>): string | undefined {
  const [first, ...rest] = Object.entries(sets);
  return rest.length === 0 && first?.[0] === key ? first[1] : undefined;
}

function levelNode(key: string, level: Level): Scalar | YAMLMap {
  // A bare level with "=" would read back as NAME=LEVEL.
  if (typeof level === "string")
    return level.includes("=") ? mappingNode([[level, textNode(level)]]) : textNode(level);
  const own = labelledBy(key, level.sets);
  const settings = Object.entries(level.sets).map(([factor, text]) => [factor, textNode(text)] as const);
  return mappingNode([[level.name, own === undefined ? mappingNode(settings, true) : textNode(own)]]);
}

function levelsNode(key: string, levels: readonly Level[]): unknown {
  const nodes = levels.map((level) => levelNode(key, level));
  const arePlain = nodes.every((node) => node instanceof Scalar);
  return arePlain && nodes.length === 1 ? nodes[0] : listNode(nodes, arePlain);
}

/** A study file that reads back to an equal study, with every default and the seed written out. */
export function studyFileText(study: Study): string {
  const factors = Object.entries(study.factors).map(
    ([key, levels]) => [key, levelsNode(key, levels)] as const,
  );
  const options = optionsOf(study).flatMap(([name, value]) => {
    if (value === undefined) return [];
    return [
      [name, typeof value === "string" ? textNode(value) : listNode(value.map(textNode), true)] as const,
    ];
  });
  const root = mappingNode([
    ["workload", textNode(study.workload)],
    ["factors", mappingNode(factors)],
    ...options,
    ...extraPurposesOf(study).map((purpose) => [purpose, textNode("true")] as const),
  ]);
  return new Document(root, { schema: "failsafe" }).toString({
    lineWidth: 0,
    doubleQuotedAsJSON: true,
    flowCollectionPadding: false,
  });
}

/** Undefined where a flag cannot say it. */
function levelText(key: string, level: Level, schema: Schema): string | undefined {
  const value = typeof level === "string" ? level : labelledBy(key, level.sets);
  if (value === undefined || value.includes("=") || value.endsWith("\\")) return undefined;
  const files = schema.factors.find(({ name }) => name === key)?.files;
  const typed = files?.typed(value) ?? value;
  const hasOwnName = typeof level === "string" || level.name === files?.nameOf(value);
  return (hasOwnName ? typed : `${level.name}=${typed}`).replaceAll(",", "\\,");
}

function flagWords(name: string, value: string): string[] {
  return value.startsWith("-") ? [`--${name}=${value}`] : [`--${name}`, value];
}

export function shellWord(word: string): string {
  return /^[\w%+,./:@-][\w%+,./:=@-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** One line for a POSIX shell that gives an equal study. It names every factor, since defaults may change. */
export function repeatCommand(study: Study, schema: Schema, ends: Ends = {}): string {
  const words = ["quicgap", study.workload];
  for (const [key, levels] of Object.entries(study.factors)) {
    const texts = levels.map((level) => levelText(key, level, schema));
    if (texts.includes(undefined)) return fromFileCommand(ends);
    const hasNoList =
      key.includes(".") || schema.factors.some(({ name, gathers }) => name === key && gathers);
    words.push(...(hasNoList ? ["--set", `${key}=${texts.join()}`] : flagWords(key, texts.join())));
  }
  const defaults = new Map([
    ["compare", defaultCompare(study.factors, schema)],
    ["margin", canonicalPercent(DEFAULT_MARGIN)],
    ["metric", defaultMetric(schema).join()],
  ]);
  for (const [name, value] of optionsOf(study)) {
    const text = typeof value === "string" ? value : value?.join();
    if (text !== undefined && text !== defaults.get(name)) words.push(...flagWords(dashed(name), text));
  }
  words.push(...extraPurposesOf(study).map((purpose) => `--${purpose}`));
  return lineOf(words, ends);
}

export function fromFileCommand(ends: Ends = {}): string {
  return lineOf(["quicgap", "study", STUDY_FILE_NAME], ends);
}

function lineOf(words: readonly string[], ends: Ends): string {
  return [...words, ...Object.entries(ends).flatMap(([name, value]) => flagWords(name, value))]
    .map(shellWord)
    .join(" ");
}
