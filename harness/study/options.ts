import { at, type DraftOptions, errorAt, freeText, type Given, placed } from "./draft.js";
import { unknownName } from "./nearest.js";
import { EXTRA_PURPOSES, type ExtraOptions } from "./purposes.js";
import { quoted } from "./quoted.js";
import { type Schema, type Study, VERDICTS } from "./study.js";
import { parseCount, parseDurationMs, parsePercent } from "./units.js";

const DEFAULT_ROUNDS = 5;
export const DEFAULT_MARGIN = 0.02;
const PRECISION_ROUNDS = { least: 5, most: 50 } as const;
const MOST_EXTRA_ROUNDS = 100;

/** The options that can be checked without the factors. */
export type CheckedOptions = Omit<Study, "workload" | "factors" | "compare" | "seed"> & {
  readonly seed?: number;
};

export function defaultMetric(schema: Schema): string[] {
  return schema.metrics.slice(0, 1).map(({ name }) => name);
}

function read(given: Given, parse: (text: string) => number): number {
  return at(given, () => parse(given.text));
}

function aboveZero(given: Given, kind: string, parse: (text: string) => number): number {
  const value = read(given, parse);
  if (value === 0) throw errorAt(given, `${quoted(given.text)} is zero, and ${kind} must be more`);
  return value;
}

function roundsOf({ rounds, precision }: DraftOptions): number {
  if (rounds === undefined) return precision === undefined ? DEFAULT_ROUNDS : PRECISION_ROUNDS.most;
  const count = aboveZero(rounds, "the number of rounds", parseCount);
  if (precision !== undefined && count < PRECISION_ROUNDS.least) {
    throw errorAt(
      rounds,
      `${quoted(rounds.text)} is too few rounds beside a precision (${precision.where})`,
      `With a precision, the rounds are the most that may run, and at least ${PRECISION_ROUNDS.least} do.`,
    );
  }
  return count;
}

function marginOf(margin: Given | undefined): number {
  if (margin === undefined) return DEFAULT_MARGIN;
  const fraction = read(margin, parsePercent);
  if (fraction === 1) throw errorAt(margin, `${quoted(margin.text)} is too wide: a margin is below 100%`);
  return fraction;
}

function namesFrom<T extends string>(list: readonly Given[], kind: string, known: readonly T[]): T[] {
  const names = list.map((given) => {
    const name = known.find((each) => each.toLowerCase() === given.text.trim().toLowerCase());
    if (name === undefined) throw placed(given, unknownName(kind, given.text.trim(), known));
    return name;
  });
  return [...new Set(names)];
}

function isOn(given: Given | undefined): boolean {
  if (given === undefined) return false;
  const word = given.text.trim().toLowerCase();
  if (["true", "yes", "on"].includes(word)) return true;
  if (["false", "no", "off"].includes(word)) return false;
  throw errorAt(given, `${quoted(given.text)} is neither true nor false`);
}

function extraOptionsOf(
  options: DraftOptions,
  { whyNoExtraTrials }: Schema,
): ExtraOptions & Pick<Study, "extraRounds"> {
  const purposes = EXTRA_PURPOSES.filter((name) => isOn(options[name]));
  for (const purpose of purposes) {
    const [asked, reason] = [options[purpose], whyNoExtraTrials?.(purpose)];
    if (asked && reason) throw errorAt(asked, reason);
  }
  const given = options.extraRounds;
  if (given && purposes.length === 0)
    throw errorAt(given, "the study has no extra trials to repeat", "Add --capture, --profile or --qlog.");
  const extraRounds = given ? aboveZero(given, "the number of extra rounds", parseCount) : 1;
  if (given && extraRounds > MOST_EXTRA_ROUNDS)
    throw errorAt(given, `${quoted(given.text)} is too many extra rounds: the limit is ${MOST_EXTRA_ROUNDS}`);
  return {
    ...Object.fromEntries(purposes.map((name) => [name, true])),
    ...(extraRounds > 1 && { extraRounds }),
  };
}

export function checkOptions(options: DraftOptions, schema: Schema): CheckedOptions {
  const { title, precision, maxTime, seed } = options;
  const metricNames = schema.metrics.map(({ name }) => name);
  const metric = namesFrom(options.metric ?? [], "metric", metricNames);
  return {
    ...(title && { title: freeText(title, "title") }),
    rounds: roundsOf(options),
    ...(precision && { precision: aboveZero(precision, "a precision", parsePercent) }),
    margin: marginOf(options.margin),
    metric: metric.length > 0 ? metric : defaultMetric(schema),
    failOn: namesFrom(options.failOn ?? [], "verdict", VERDICTS),
    ...(maxTime && { maxTimeS: aboveZero(maxTime, "a time limit", parseDurationMs) / 1000 }),
    ...extraOptionsOf(options, schema),
    ...(seed && { seed: read(seed, parseCount) }),
  };
}
