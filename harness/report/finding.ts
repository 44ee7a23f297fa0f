import { FEWEST_FOR_INTERVAL } from "../stats/effect.js";
import type { CellSummary, Comparison, Summary } from "../stats/summary.js";
import { UNTIMED } from "../stats/untimed.js";
import { nameOf } from "../study/cells.js";
import type { Metric } from "../study/metric.js";
import type { Schema, Study } from "../study/study.js";
import { changeInWords, estimateOf, figure, isDifference, percent } from "./figures.js";
import { headlineMetric } from "./groups.js";
import { counted, listed, whole } from "./prose.js";
import { standInClause } from "./stand-ins.js";
import { ratioText, type SurveyResult, singledOut, surveyResults } from "./surveys.js";
import { Titles } from "./titles.js";
import { byImportance, finalVerdict, isClearGap, isWeakenedByCorrection } from "./verdicts.js";

interface Subject {
  readonly study: Study;
  readonly metric: Metric;
  readonly titles: Titles;
  /** Those with enough members to speak for the run, in place of its comparisons. */
  readonly surveys: readonly SurveyResult[];
}

const MOST_NAMED_CANDIDATES = 3;
const OUTCOMES = ["worse", "better", "equivalent", "undecided"] as const;

/** What the run found, in one sentence that claims no more than the corrected verdicts do. */
export function finding(study: Study, summary: Summary, schema: Schema): string {
  const titles = new Titles(study, schema);
  const all = surveyResults(study, summary, schema, titles);
  const surveys = all.some(({ headline }) => headline.pooled.n >= FEWEST_FOR_INTERVAL) ? all : [];
  const subject = { study, metric: headlineMetric(study, schema), titles, surveys };
  const extra = summary.cells.flatMap((cell) => Object.values(cell.extra ?? {}));
  const { pending } = summary.trials;
  const ok = summary.trials.ok - extra.filter(({ status }) => status === "ok").length;
  const failed = summary.trials.failed - extra.filter(({ status }) => status === "failed").length;
  const declined = summary.unsupported.filter((cell) => "trials" in cell).length;
  const clauses = ok === 0 ? [nothingMeasured(failed, declined)] : measured(subject, summary);
  const standIns = summary.cells.flatMap((cell) => (cell.ok > 0 ? titles.standIns.inCell(cell.factors) : []));
  if (standIns.length > 0) clauses.push(standInClause(standIns));
  if (ok > 0 && failed > 0) clauses.push(`${whole(failed)} of ${whole(ok + failed)} trials failed`);
  if (declined > 0 && ok + failed > 0) clauses.push(`${counted(declined, "cell")} turned out unsupported`);
  if (pending > 0 && ok + failed + declined > 0) clauses.push("the run is unfinished");
  return `${summary.untimed ? `${UNTIMED} ` : ""}${clauses.join("; ")}.`;
}

function nothingMeasured(failed: number, declined: number): string {
  if (failed === 0 && declined > 0) return "Nothing was measured, since every trial was unsupported";
  if (failed === 0) return "Nothing was measured, since no trial has finished";
  return `Nothing was measured, since ${failed === 1 ? "the only trial" : `all ${whole(failed)} trials`} failed`;
}

function measured(subject: Subject, summary: Summary): string[] {
  if (summary.comparisons.length === 0) return [uncompared(subject, summary.cells)];
  const all =
    subject.surveys.length > 0
      ? subject.surveys.map(({ headline }) => headline.pooled)
      : summary.comparisons.filter(({ metric }) => metric === subject.metric.name);
  if (all.every((comparison) => estimateOf(comparison) === undefined)) {
    return [`Nothing could be compared, since no round measured ${subject.metric.title} on both sides`];
  }
  const selfTests = all.filter(({ baseline, candidate }) => baseline === candidate);
  const real = all.filter(({ baseline, candidate }) => baseline !== candidate);
  const clauses = compared(subject, real.length > 0 ? real : selfTests);
  if (!selfTests.some(isClearGap)) return clauses;
  const doubt = real.length > 0 ? "an A/A test shows a gap" : "both sides are the same";
  return [...clauses, `${doubt}, so suspect chance or the set-up`];
}

function uncompared({ metric, titles }: Subject, cells: readonly CellSummary[]): string {
  const means = cells
    .flatMap(({ factors, metrics }) => {
      const mean = metrics[metric.name]?.mean;
      return mean === undefined ? [] : [{ factors, mean }];
    })
    .sort((a, b) => a.mean - b.mean);
  const [lowest, highest] = [means[0], means.at(-1)].map(
    (cell) => cell && `${`${figure(cell.mean)} ${metric.unit}`.trim()} (${titles.cell(cell.factors)})`,
  );
  if (lowest === undefined) return `Nothing was compared, and no trial measured ${metric.title}`;
  const range = means.length === 1 ? `is ${lowest}` : `runs from ${lowest} to ${highest}`;
  return `Nothing was compared; the mean of ${metric.title} ${range}`;
}

function compared(subject: Subject, comparisons: readonly Comparison[]): string[] {
  const { metric, titles } = subject;
  const [top] = comparisons.filter((each) => estimateOf(each) !== undefined).sort(byImportance);
  if (top === undefined) return [`Nothing could be compared on ${metric.title} but an A/A test`];
  const opening = `On ${metric.title}${top.baseline === top.candidate ? " in an A/A test" : ""}`;
  const claim = metric.better === undefined ? undirected : verdicts;

  const survey = subject.surveys.find(({ headline }) => headline.pooled === top);
  const where = survey?.title ?? titles.subject(top);
  const across = top.unit === undefined ? "" : ` across ${counted(top.n, top.unit)}`;
  const change =
    changeInWords(top, metric) + across + (comparisons.length > 1 && where !== "" ? ` with ${where}` : "");
  return [
    `${opening}, ${claim(subject, comparisons, top)}`,
    `${gapName(top, comparisons)} is ${change}${outlook(comparisons)}`,
    ...(survey ? spread(survey, comparisons.length > 1) : []),
  ];
}

function spread({ headline }: SurveyResult, isOneOfSeveral: boolean): string[] {
  const { distribution, unit, members } = headline;
  if (distribution === null) return [];
  const median = `${isOneOfSeveral ? "there " : ""}the median ${unit} is at ${ratioText(distribution.median)}`;
  if (members.every(({ ci95 }) => ci95 === null)) return [median];
  const counts = (["worse", "better"] as const).flatMap((verdict) => {
    const { length } = singledOut(headline).filter((member) => finalVerdict(member) === verdict);
    return length === 0 ? [] : [{ verdict, length }];
  });
  const named = counts.map(({ verdict, length }, index) =>
    index === 0
      ? `${counted(length, unit)} ${length === 1 ? "stands" : "stand"} out as ${verdict}`
      : `${whole(length)} as ${verdict}`,
  );
  return [`${median}, and ${listed(named) || `no single ${unit} stands out`}`];
}

interface Sides {
  /** With its verb: "HTTP/3 is". */
  readonly candidatesAre: string;
  readonly candidates: string;
  readonly baseline: string;
}

function sidesOf(
  { study, titles }: Subject,
  top: Comparison,
  all: readonly Comparison[],
  named = all,
): Sides {
  const order = (study.factors[study.compare] ?? []).map(nameOf);
  const levels = candidatesOf(named).sort((a, b) => order.indexOf(a) - order.indexOf(b));
  const article = levels.length === candidatesOf(all).length ? "the " : "";
  const candidates =
    levels.length > MOST_NAMED_CANDIDATES
      ? `${article}${whole(levels.length)} other levels of ${study.compare}`
      : listed(
          levels.map((level, index) =>
            index === 0 ? titles.side(level) : titles.label(study.compare, level),
          ),
        );
  return {
    candidatesAre: `${candidates} ${levels.length === 1 ? "is" : "are"}`,
    candidates,
    baseline: top.baseline === top.candidate ? "itself" : titles.side(top.baseline),
  };
}

function candidatesOf(comparisons: readonly Comparison[]): string[] {
  return [...new Set(comparisons.map(({ candidate }) => candidate))];
}

function undirected(subject: Subject, comparisons: readonly Comparison[], top: Comparison): string {
  const sides = sidesOf(subject, top, comparisons);
  return `where neither way is better, ${sides.candidatesAre} set against ${sides.baseline} without a verdict`;
}

/** A candidate is named only beside an outcome that it had. */
function verdicts(subject: Subject, comparisons: readonly Comparison[], top: Comparison): string {
  const total = comparisons.length;
  const within = comparisons.some(isDifference) ? "equivalent" : `within ${percent(subject.study.margin)}`;
  const [first, ...others] = OUTCOMES.map((outcome) => {
    const having = comparisons.filter((comparison) => (finalVerdict(comparison) ?? "undecided") === outcome);
    const word = outcome === "equivalent" ? within : outcome;
    return { outcome, word, count: having.length, sides: sidesOf(subject, top, comparisons, having) };
  }).filter(({ count }) => count > 0);

  if (first === undefined || first.outcome === "undecided") {
    const { candidates, baseline } = sidesOf(subject, top, comparisons);
    const scope = total === 2 ? " in either comparison" : ` in any of ${whole(total)} comparisons`;
    return `this run cannot tell ${candidates} from ${baseline}${total === 1 ? "" : scope}`;
  }
  const link = first.outcome !== "equivalent" ? "than" : within === "equivalent" ? "to" : "of";
  const claim = `${first.sides.candidatesAre} ${first.word} ${link} ${first.sides.baseline}`;
  if (total === 1) return claim;
  if (others.length === 0) return `${claim} in ${total === 2 ? "both" : `all ${whole(total)}`} comparisons`;
  const isOneCandidate = candidatesOf(comparisons).length === 1;
  return listed([
    `${claim} in ${whole(first.count)} of ${counted(total, "comparison")}`,
    ...others.map(
      ({ word, count, sides }) =>
        `${isOneCandidate ? "" : `${sides.candidatesAre} `}${word} in ${whole(count)}`,
    ),
  ]);
}

function gapName(top: Comparison, comparisons: readonly Comparison[]): string {
  if (comparisons.length === 1) return isClearGap(top) ? "the gap" : "the estimate";
  if (!isClearGap(top)) return "the largest estimate";
  return comparisons.some((comparison) => finalVerdict(comparison) === "undecided")
    ? "the largest clear gap"
    : "the largest gap";
}

/** More rounds narrow an interval, but they do not cure a side that fails. */
function outlook(comparisons: readonly Comparison[]): string {
  const open = comparisons.filter((comparison) => finalVerdict(comparison) === "undecided");
  if (open.length === 0 || comparisons.some(isClearGap)) return "";
  if (open.some(({ failures }) => failures.baseline !== failures.candidate)) {
    return ", and more rounds without failures would tell";
  }
  const caveat = open.some(isWeakenedByCorrection) ? " before correcting for the number of comparisons" : "";
  const units = [...new Set(open.map(({ unit }) => `${unit ?? "round"}s`))];
  return `${caveat}, and more ${listed(units)} would tell`;
}
