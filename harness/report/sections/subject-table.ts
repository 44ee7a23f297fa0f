import type { Comparison, MemberComparison } from "../../stats/summary.js";
import { changeText, estimateOf, figure, intervalText } from "../figures.js";
import { type Content, html, leftOut, type Markup } from "../markup.js";
import type { Page, Section } from "../page.js";
import { capitalised, counted, whole } from "../prose.js";
import { foremost } from "../selection.js";
import { metricOf, mismatchNotes, type SurveyResult, singledOut } from "../surveys.js";
import { metricHeading } from "../titles.js";
import { byImportance, finalVerdict, isClearGap } from "../verdicts.js";
import { loadsOf } from "./loads.js";

const MOST_TABLES = 12;
const MOST_ROWS_IN_ALL = 2400;

/** The tables, then the pictures that their rows link to. */
export function subjectsSection(noun: string): Section {
  return {
    id: "subjects",
    title: `${capitalised(noun)}s`,
    render(page) {
      const surveys = page.surveys.slice(0, MOST_TABLES);
      if (surveys.length === 0) return false;
      const rowsEach = Math.floor(MOST_ROWS_IN_ALL / surveys.length);
      const loads = loadsOf(surveys, noun, page);
      return html`<p class="aside">A ${noun} is singled out as better or worse only after correcting for the number of
${noun}s in its table (Holm). The 95% intervals in brackets are not corrected: by chance, one in twenty misses.</p>
${surveys.map((survey) => table(survey, rowsEach, loads.shown, page))}
${leftOut([page.surveys.length > MOST_TABLES && `These are the first ${MOST_TABLES} tables of ${whole(page.surveys.length)}.`])}
${loads.markup}`;
    },
  };
}

/** `data-key` is what the page's script sorts by. */
function cell(key: number | null | undefined, content: Content): Markup {
  return html`<td data-key="${key === null || key === undefined ? "" : Number(key.toPrecision(7))}">${content}</td>`;
}

function changeCell(comparison: Comparison | undefined): Markup {
  if (comparison === undefined) return cell(undefined, false);
  const verdict = isClearGap(comparison) && finalVerdict(comparison);
  const change = verdict
    ? html`<span class="verdict ${verdict}">${verdict}</span> <b>${changeText(comparison)}</b>`
    : changeText(comparison);
  return cell(estimateOf(comparison), html`${change}<small>${intervalText(comparison)}</small>`);
}

function failuresCell({ failures }: Comparison, sides: readonly string[]): Markup {
  const counts = [failures.baseline, failures.candidate];
  const parts = counts.map((count, side) => count > 0 && html`<div>${count} with ${sides[side]}</div>`);
  return cell(failures.baseline + failures.candidate, parts.some(Boolean) ? parts : 0);
}

function flagsCell(comparison: Comparison): Markup {
  const { warnings } = comparison;
  const summary = mismatchNotes(comparison).join("; ") || counted(warnings.length, "warning");
  return cell(
    warnings.length,
    warnings.length > 0 &&
      html`<details><summary>${summary}</summary>${warnings.map((text) => html`<p>${text}</p>`)}</details>`,
  );
}

function table(survey: SurveyResult, limit: number, pictured: ReadonlySet<string>, page: Page): Markup {
  const { title, sides, headline } = survey;
  const { unit, members } = headline;
  const metric = metricOf(page.schema, headline.metric);
  const others = survey.spreads.filter((spread) => spread !== headline);
  const shapes = page.schema.across?.shapes ?? [];
  const columns = [
    unit,
    metric.title,
    "flags",
    ...sides.map((side) => [side, metric.unit].filter(Boolean).join(", ")),
    ...others.map((spread) => metricOf(page.schema, spread.metric).title),
    ...shapes.map((shape) => metricHeading(metricOf(page.schema, shape))),
    "failed trials",
  ];
  const row = (member: MemberComparison): Markup => {
    const portrait = page.portraits.get(member.name);
    const name = pictured.has(member.name)
      ? html`<a href="#${portrait?.anchor}">${member.name}</a>`
      : member.name;
    const place = members.indexOf(member);
    const figures = (values: readonly (number | null | undefined)[]): Markup[] =>
      values.map((value) => cell(value, figure(value)));
    return html`<tr><th scope="row">${name}</th>${[
      changeCell(member),
      flagsCell(member),
      figures([member.baselineMean, member.candidateMean]),
      others.map((spread) => changeCell(spread.members[place])),
      figures(shapes.map((shape) => portrait?.shapes.get(shape))),
      failuresCell(member, sides),
    ]}</tr>\n`;
  };
  const heading = title || `${sides[1]} against ${sides[0]}`;
  const tally = `${counted(members.length, unit)}, ${singledOut(headline).length || "none"} singled out in ${metric.title}`;
  return html`<h3>${heading} <small>${tally}</small></h3>
<div class="grid-table subjects" role="region" tabindex="0" aria-label="${heading}"><table>
<thead><tr>${columns.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
<tbody>${foremost(members, limit, byImportance).toSorted(byImportance).map(row)}</tbody></table></div>
${leftOut([members.length > limit && `These are the ${whole(limit)} clearest gaps of ${whole(members.length)}.`])}`;
}
