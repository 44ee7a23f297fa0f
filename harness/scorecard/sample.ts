import { groupBy } from "../report/selection.js";
import type { RunHeader } from "../results/run.js";
import type { Trial } from "../results/trial.js";
import { environmentsOf } from "../shards/machines.js";
import { alphaOf } from "../stats/effect.js";
import { average } from "../stats/student.js";
import { membersOf, setsOf } from "../study/cells.js";
import type { Levels } from "../study/factor.js";
import { cellKey } from "../study/plan.js";
import type { Schema } from "../study/study.js";
import type { Unit } from "./estimate.js";
import type { Figure } from "./findings.js";

export type Reading = Pick<
  Trial,
  "round" | "purpose" | "factors" | "status" | "metrics" | "absent" | "warnings" | "machine"
>;

/** Trials that a figure may draw on. A calibration is no run, and has neither header nor schema. */
export interface Source {
  readonly name: string;
  readonly study: string;
  readonly trials: readonly Reading[];
  readonly header?: RunHeader;
  readonly schema?: Schema;
}

export interface Picked {
  readonly source: Source;
  readonly baseline: readonly Reading[];
  readonly candidate: readonly Reading[];
}

export function idOf(where: string, what: string): string {
  return `${where} ${what}`.toLowerCase().replace(/[^\p{L}\d]+/gu, "-");
}

export function trialsAt({ trials }: Source, purpose: string, levels: Levels): Reading[] {
  return trials.filter(
    (trial) =>
      trial.purpose === purpose &&
      Object.entries(levels).every(([name, level]) => trial.factors[name] === level),
  );
}

/** Each source's trials on the two sides of a row. Sources without any are left out. */
export function pick(figure: Figure, select: Levels, sources: readonly Source[]): Picked[] {
  return sources
    .filter(({ study }) => study === figure.study)
    .map((source) => {
      const side = (levels: Levels): Reading[] => trialsAt(source, figure.purpose, { ...select, ...levels });
      return { source, baseline: side(figure.baseline), candidate: side(figure.candidate) };
    })
    .filter(({ baseline, candidate }) => baseline.length + candidate.length > 0);
}

/** The widest interval that any of the runs asks for. */
export function alphaFor(picked: readonly Picked[]): number {
  return Math.min(alphaOf({}), ...picked.map(({ source }) => alphaOf(source.header?.study ?? {})));
}

/** The fewest that any of the runs had. Of a browser elsewhere, none is known. */
export function receiverCoresOf(picked: readonly Picked[]): number {
  return Math.min(
    ...picked
      .flatMap(({ source: { header } }) => (header ? environmentsOf(header) : []))
      .map(({ cores }) => cores.receiver?.length ?? Infinity),
  );
}

/** Factors that apply to one side's programs alone, and have one level there. */
function oneSided(trials: readonly Reading[], others: readonly Reading[]): string[] {
  return [...new Set(trials.flatMap(({ factors }) => Object.keys(factors)))].filter(
    (key) =>
      !others.some(({ factors }) => key in factors) &&
      new Set(trials.flatMap(({ factors }) => factors[key] ?? [])).size === 1,
  );
}

function unitsOfSource(figure: Figure, { source, baseline, candidate }: Picked): [string, Unit][] {
  const levelsOf = (key: string) => source.header?.study.factors[key] ?? [];
  const sideKeys = Object.keys({ ...figure.baseline, ...figure.candidate }).flatMap((key) => [
    key,
    ...levelsOf(key).flatMap((level) => Object.keys(setsOf(key, level))),
  ]);
  sideKeys.push(...oneSided(baseline, candidate), ...oneSided(candidate, baseline));
  const placeOf = ({ round, factors, machine = "" }: Reading): string =>
    `${round} ${machine}` +
    cellKey(Object.fromEntries(Object.entries(factors).filter(([key]) => !sideKeys.includes(key))));
  const { across } = figure;
  const unitKeys = across && [across, ...levelsOf(across).flatMap((level) => membersOf(level)?.key ?? [])];
  const unitOf = ({ round, factors }: Reading): string =>
    JSON.stringify(
      unitKeys ? [...new Set(unitKeys.flatMap((key) => factors[key] ?? []))] : [source.name, round],
    );

  const measured = (trial?: Reading) => (trial?.status === "ok" ? trial.metrics[figure.metric] : undefined);
  const partners = new Map(candidate.map((trial) => [placeOf(trial), trial]));
  return baseline.flatMap((trial): [string, Unit][] => {
    const [before, after] = [measured(trial), measured(partners.get(placeOf(trial)))];
    return before === undefined || after === undefined
      ? []
      : [[unitOf(trial), { baseline: before, candidate: after }]];
  });
}

/** Two trials pair if they share a round, a machine and all but their sides' levels. Only whole pairs count. */
export function unitsOf(figure: Figure, picked: readonly Picked[]): Unit[] {
  const pairs = picked.flatMap((each) => unitsOfSource(figure, each));
  return [...groupBy(pairs, ([unit]) => unit).values()].map((alike) => ({
    baseline: average(alike.map(([, { baseline }]) => baseline)),
    candidate: average(alike.map(([, { candidate }]) => candidate)),
  }));
}
