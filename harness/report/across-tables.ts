import type { Spread } from "../stats/summary.js";
import { changeText, intervalText } from "./figures.js";
import type { Outline } from "./outline.js";
import { capitalised, counted, firstFew, shortened, whole } from "./prose.js";
import { metricOf, ratioText, type SurveyResult, singledOut } from "./surveys.js";
import type { TableBlock } from "./table-blocks.js";
import { finalVerdict } from "./verdicts.js";

const MOST_BLOCKS = 8;
const MOST_NAMED = 5;
const LONGEST_NAME = 40;
const HEAD = ["", "mean", "geometric, 95% interval", "median", "10th", "90th", "largest"];

/** A table for each survey of several subjects, whose length does not depend on their number. */
export function acrossTables(outline: Outline): (TableBlock | string)[] {
  const all = outline.surveys.filter(({ headline }) => headline.members.length > 1 && headline.pooled.n > 0);
  const cut = `These are the first ${MOST_BLOCKS} distributions of ${whole(all.length)}; summary.json has them all.`;
  return [
    ...all.slice(0, MOST_BLOCKS).map((survey) => block(survey, outline)),
    ...(all.length > MOST_BLOCKS ? [cut] : []),
  ];
}

function block({ title, sides, headline, spreads }: SurveyResult, { schema }: Outline): TableBlock {
  const { pooled, members, unit } = headline;
  const rows = spreads.flatMap(({ metric, distribution, pooled }) => {
    if (distribution === null) return [];
    const { mean, median, p10, p90, max } = distribution;
    const geometric = `${changeText(pooled)} ${intervalText(pooled)}`.trim();
    return [
      [metricOf(schema, metric).title, ratioText(mean), geometric, ...[median, p10, p90, max].map(ratioText)],
    ];
  });
  const count = `${pooled.n < members.length ? `${whole(pooled.n)} of ` : ""}${counted(members.length, unit)}`;
  const heading = [`Across ${count}`, title].filter(Boolean).join(", ");
  return {
    heading: `${heading}: the change from ${sides[0]} to ${sides[1]}`,
    table: rows.length > 0 ? { kind: "spread", head: HEAD, rows } : undefined,
    notes: [
      ...singledOutLines(headline, metricOf(schema, headline.metric).title),
      ...pooled.warnings.map((warning) => `Warning: ${warning}`),
    ],
  };
}

function singledOutLines(spread: Spread, title: string): string[] {
  const { unit, members } = spread;
  const correction = `after correcting for the number of ${unit}s`;
  const lines = (["worse", "better"] as const).flatMap((verdict) => {
    const named = singledOut(spread)
      .filter((member) => finalVerdict(member) === verdict)
      .map((member) => `${shortened(member.name, LONGEST_NAME)} ${changeText(member)}`);
    if (named.length === 0) return [];
    return `${capitalised(verdict)} in ${title}, ${correction}: ${firstFew(named, MOST_NAMED)}`;
  });
  if (lines.length > 0) return lines;
  return members.some(({ ci95 }) => ci95 !== null)
    ? [`No ${unit} is singled out in ${title}, ${correction}.`]
    : [`No ${unit} has enough results for an interval of its own. Run more rounds (--rounds).`];
}
