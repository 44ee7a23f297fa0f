import { quantile } from "../../stats/distribution.js";
import type { Distribution, Spread } from "../../stats/summary.js";
import { type CumulativeAxis, cumulativeLayers, cumulativeTables } from "../charts/cumulative-chart.js";
import { lineKeys, STYLES } from "../charts/palette.js";
import { painterOf } from "../charts/svg.js";
import { changeText, figure, intervalText, NO_FIGURE } from "../figures.js";
import { type Content, html, leftOut, type Markup } from "../markup.js";
import type { Page, Section } from "../page.js";
import { capitalised, counted, whole } from "../prose.js";
import { metricOf, ratioText, type SurveyResult } from "../surveys.js";
import { unitAndDirection } from "../titles.js";
import { correctionNote, verdictBadge } from "./verdict-badge.js";

const FIGURES: readonly (readonly [name: string, field: Exclude<keyof Distribution, "ci95">])[] = [
  ["mean", "mean"],
  ["smallest", "min"],
  ["10th percentile", "p10"],
  ["median", "median"],
  ["90th percentile", "p90"],
  ["largest", "max"],
];

export const spreadSection: Section = {
  id: "distributions",
  title: "Distributions",
  async render(page) {
    const all = page.surveys.filter(({ headline }) => headline.members.length > 1 && headline.pooled.n > 0);
    const surveys = all.slice(0, STYLES.length);
    const [first] = surveys;
    if (first === undefined) return false;
    const { unit } = first.headline;
    const [ratios, shapes]: [Content[], Content[]] = [[], []];
    for (const { metric } of first.spreads) ratios.push(await ratioFigure(metric, surveys, page));
    for (const shape of page.schema.across?.shapes ?? []) shapes.push(await shapeFigure(shape, unit, page));
    const warnings = surveys.flatMap(({ title, headline }) =>
      headline.pooled.warnings.map((text) => html`<p>${title !== "" && html`<b>${title}:</b> `}${text}</p>`),
    );
    return html`<p class="aside">Each ${unit} has one ratio, from trials paired by round, and the upright line marks 1:
no change. Noise in each ${unit}'s ratio widens the spread, so the tails overstate how much the ${unit}s differ.
The geometric mean has a 95% interval across ${unit}s.</p>
${warnings.length > 0 && html`<div class="notice">${warnings}</div>`}
<div class="figures">${ratios}</div>${correctionNote(surveys.map(({ headline }) => headline.pooled))}
${leftOut([all.length > surveys.length && `The first ${surveys.length} of ${whole(all.length)} distributions are drawn.`])}
${shapes.some(Boolean) && html`<h3>What the ${unit}s are like</h3><div class="figures">${shapes}</div>`}`;
  },
};

function chart(axis: CumulativeAxis, lines: readonly (readonly number[])[], name: string): Promise<Markup> {
  return painterOf(cumulativeLayers(axis, lines.flat()))(cumulativeTables(lines, axis.kind), name);
}

async function ratioFigure(name: string, surveys: readonly SurveyResult[], page: Page): Promise<Content> {
  const metric = metricOf(page.schema, name);
  const spreads = surveys.flatMap((survey) => survey.spreads.filter((each) => each.metric === name));
  const lines = spreads.map(({ members }) => members.flatMap(({ ratio }) => ratio ?? []));
  const noun = spreads[0]?.unit;
  if (noun === undefined || lines.flat().length === 0) return false;
  const fractions = new Set(surveys.map(({ sides }) => `${sides[1]} ÷ ${sides[0]}`));
  const [title = ""] = fractions.size === 1 ? fractions : ["candidate ÷ baseline"];
  const row = (label: string, cell: (spread: Spread) => Content): Markup =>
    html`<tr><th scope="row">${label}</th>${spreads.map((spread) => html`<td>${cell(spread)}</td>`)}</tr>`;
  const keys = lineKeys(surveys.map((survey) => survey.title || "change"));
  return html`<figure><figcaption><h3>${capitalised(metric.title)} <small>${unitAndDirection({ ...metric, unit: "" })}</small></h3></figcaption>
${await chart({ title, noun, kind: "ratio" }, lines, `Cumulative distribution of the ratios of ${metric.title}`)}
<div class="grid-table"><table><thead><tr><td></td>${keys.map((key) => html`<th scope="col">${key}</th>`)}</tr></thead><tbody>
${row("geometric mean", ({ pooled }) => html`<b>${changeText(pooled)}</b><small>${intervalText(pooled)}</small>${verdictBadge(pooled)}`)}
${FIGURES.map(([label, field]) => row(label, ({ distribution }) => (distribution ? ratioText(distribution[field]) : NO_FIGURE)))}
${row(`${noun}s`, ({ distribution }) => whole(distribution?.count ?? 0))}
</tbody></table></div></figure>`;
}

async function shapeFigure(name: string, noun: string, { schema, portraits }: Page): Promise<Content> {
  const values = [...portraits.values()]
    .flatMap(({ shapes }) => shapes.get(name) ?? [])
    .sort((a, b) => a - b);
  if (values.length === 0) return false;
  const { title, unit } = metricOf(schema, name);
  const at = (share: number): string => figure(quantile(values, share));
  return html`<figure><figcaption><h4>${capitalised(title)} <small>${counted(values.length, noun)}</small></h4></figcaption>
${await chart({ title: unit || title, noun, kind: "size" }, [values], `Cumulative distribution of ${title}`)}
<p class="aside">Median ${`${at(0.5)} ${unit}`.trim()}; 10th to 90th percentile ${at(0.1)} to ${at(0.9)}; largest ${at(1)}.</p></figure>`;
}
