import { figure as figureText, percentChange } from "../report/figures.js";
import type { Interval } from "../stats/summary.js";
import { isUntimed } from "../stats/untimed.js";
import { oneSidedFailureWarning } from "../stats/warnings.js";
import { membersOf } from "../study/cells.js";
import type { Levels } from "../study/factor.js";
import { type AbsoluteRow, absoluteRowsOf } from "./absolutes.js";
import { type Difference, differencesOf } from "./differences.js";
import { doubtsOf } from "./doubts.js";
import { type Estimate, estimate } from "./estimate.js";
import type { Figure, Findings, Published, Statistic } from "./findings.js";
import { publishedRatios, RULE, type Scored, score } from "./rule.js";
import {
  alphaFor,
  idOf,
  type Picked,
  pick,
  type Reading,
  receiverCoresOf,
  type Source,
  unitsOf,
} from "./sample.js";
import { standInsOf } from "./stand-ins.js";

/** One published finding beside ours. */
export interface Row extends Scored {
  readonly id: string;
  readonly where: string;
  readonly what: string;
  readonly study: string;
  readonly metric: string;
  readonly statistic: Statistic;
  readonly select: Levels;
  readonly baseline: Levels;
  readonly candidate: Levels;
  readonly published: {
    readonly text: string;
    /** Null where only a direction was published. */
    readonly ratio: Interval | null;
    readonly baseline?: number;
    readonly candidate?: number;
  };
  readonly ours: (Estimate & { readonly n: number; readonly unit: string }) | null;
  readonly standIns: readonly string[];
  /** Trials that failed or carry a warning. */
  readonly doubts: readonly string[];
}

export interface Scorecard {
  readonly source: string;
  readonly rule: string;
  readonly differences: readonly Difference[];
  readonly notRerun: Findings["notRerun"];
  readonly rows: readonly Row[];
  readonly absolutes?: readonly AbsoluteRow[];
}

function publishedOf(published: Published): Row["published"] {
  const ratio = publishedRatios(published);
  const change = [...new Set(ratio?.map((each) => `${percentChange(each)}%`))].join(" to ");
  if ("direction" in published) return { text: published.direction, ratio };
  if (!("baseline" in published)) return { text: change, ratio };
  return {
    text: `${change} (${figureText(published.baseline)}, ${figureText(published.candidate)})`,
    ratio,
    ...published,
  };
}

function unitName({ across }: Figure, picked: readonly Picked[]): string {
  if (across === undefined) return "round";
  const levels = picked.flatMap(({ source }) => source.header?.study.factors[across] ?? []);
  const isSampled = picked.some(({ source }) => source.schema?.across?.factor === across);
  return isSampled ? across : (levels.map(membersOf).find(Boolean)?.key ?? "level");
}

function whyNoEstimate({ metric, study }: Figure, trials: readonly Reading[]): string {
  if (trials.length === 0) return `no trial of ${study} has these levels`;
  const absent = trials.map((trial) => trial.absent[metric]).find(Boolean);
  return absent ? `${metric} is absent: ${absent}` : `no pair of trials has ${metric} above zero`;
}

function scored(figure: Figure, published: Published, picked: readonly Picked[], ours: Row["ours"]): Scored {
  const undecided = (why: string): Scored => ({ verdict: "undecided", why });
  const side = (label: "baseline" | "candidate") => {
    const trials = picked.flatMap((each) => each[label]);
    return {
      label,
      all: trials,
      trials: trials.length,
      failed: trials.filter(({ status }) => status === "failed").length,
    };
  };
  const [baseline, candidate] = [side("baseline"), side("candidate")];
  const lacksCores =
    receiverCoresOf(picked) < (figure.leastCores ?? 0) &&
    undecided(`this takes ${figure.leastCores} cores at the receiver to show`);
  // A side that asks for the cores has no trials.
  if (ours === null)
    return lacksCores || undecided(whyNoEstimate(figure, [...baseline.all, ...candidate.all]));
  if (isUntimed([...baseline.all, ...candidate.all])) return undecided("the server's CPU was emulated");
  if (oneSidedFailureWarning(baseline, candidate)) return undecided("failures fall mostly on one side");
  if (ours.ci95 === null) return undecided(`too few ${ours.unit}s for an interval`);
  if (ours.ci95.every((end) => end === 1))
    return undecided("both sides always agreed, so the metric's steps may hide a gap");
  return lacksCores || score(published, ours.ratio, ours.ci95);
}

function rowOf(figure: Figure, row: Figure["rows"][number], sources: readonly Source[]): Row {
  const { where, study, metric, statistic, baseline, candidate } = figure;
  const select = { ...figure.select, ...row.select };
  const picked = pick(figure, select, sources);
  const units = unitsOf(figure, picked);
  const estimated = estimate(units, statistic, alphaFor(picked));
  const ours = estimated ? { ...estimated, n: units.length, unit: unitName(figure, picked) } : null;
  return {
    id: idOf(where, row.what),
    ...{ where, what: row.what, study, metric, statistic, select, baseline, candidate },
    published: { ...publishedOf(row.published), ...(figure.said && { text: figure.said }) },
    ours,
    ...scored(figure, row.published, picked, ours),
    standIns: standInsOf(figure, picked),
    doubts: doubtsOf(picked.flatMap((each) => [...each.baseline, ...each.candidate])),
  };
}

export function scorecardOf(findings: Findings, sources: readonly Source[]): Scorecard {
  return {
    source: findings.source,
    rule: RULE,
    differences: differencesOf(
      findings,
      sources.flatMap(({ header }) => header ?? []),
    ),
    notRerun: findings.notRerun,
    rows: findings.figures.flatMap((figure) => figure.rows.map((row) => rowOf(figure, row, sources))),
    ...(findings.absolutes && {
      absolutes: findings.absolutes.flatMap((absolute) => absoluteRowsOf(absolute, sources)),
    }),
  };
}
