import { documentOf } from "../report/document.js";
import { machineSentences } from "../report/machine-facts.js";
import { bullets, type Content, html, type Markup } from "../report/markup.js";
import { groupBy } from "../report/selection.js";
import { cellTally } from "../report/tallies.js";
import { RUN_FILES } from "../results/files.js";
import type { AbsoluteRow } from "../scorecard/absolutes.js";
import type { Row, Scorecard } from "../scorecard/scorecard.js";
import { ABSOLUTES_READING, caveats, ourAmount, ourBasis, ourChange, READING } from "../scorecard/text.js";
import type { MemberSummary, SuiteSummary } from "./suite.js";
import { memberText, suiteFinding, suiteNotes, suiteTally } from "./text.js";

const STYLES = `
.plain { overflow-x: auto; }
.plain table { display: table; overflow-wrap: normal; }
.plain thead { display: table-header-group; }
.plain tbody { display: table-row-group; }
.plain tr { display: table-row; }
.plain :is(th, td) { display: table-cell; padding: .35rem .8rem .35rem 0; text-align: left; }
.plain .where { padding-top: 1rem; font-weight: 600; }
.plain .where a { margin-left: .6rem; font-weight: 400; }
.plain .figures-of { white-space: nowrap; }
.holds { --verdict: var(--better); }
.smaller, .larger { --verdict: var(--ink); }
.reversed { --verdict: var(--worse); }`;

function tableOf(head: readonly string[], rows: Content): Markup {
  return html`<div class="plain"><table><thead><tr>${head.map((title) => html`<th>${title}</th>`)}</tr></thead>
<tbody>${rows}</tbody></table></div>`;
}

function textTable(head: readonly string[], rows: readonly (readonly Content[])[]): Markup {
  return tableOf(
    head,
    rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>\n`),
  );
}

function reportLink({ name }: MemberSummary): Markup {
  return html`<a href="${encodeURIComponent(name)}/${RUN_FILES.report}">${name}</a>`;
}

function rowMarkup(row: Row): Markup {
  return html`<tr><th>${row.what}<small>${caveats(row)}</small></th>
<td class="figures-of">${row.published.text}</td>
<td class="figures-of">${ourChange(row)}<small>${ourBasis(row)}</small></td>
<td><span class="verdict ${row.verdict}">${row.verdict}</span><small>${row.why}</small></td></tr>\n`;
}

function absoluteMarkup(row: AbsoluteRow): Markup {
  return html`<tr><th>${row.what}<small>${caveats(row)}</small></th>
<td>${row.published.text}</td><td>${ourAmount(row)}</td></tr>\n`;
}

/** The rows under their places in the source, each with links to the runs that measure it. */
function placesTable<T extends Row | AbsoluteRow>(
  head: readonly string[],
  rows: readonly T[],
  markupOf: (row: T) => Markup,
  studies: readonly MemberSummary[],
): Markup {
  const groups = [...groupBy(rows, ({ where }) => where)].map(([where, alike]) => {
    const runs = studies.filter(({ study }) => alike.some((row) => row.study === study));
    return html`<tr><th class="where" colspan="${head.length}">${where}${runs.map(reportLink)}</th></tr>\n${alike.map(markupOf)}`;
  });
  return tableOf(head, groups);
}

function scorecardMarkup({ source, rows }: Scorecard, studies: readonly MemberSummary[]): Markup {
  return html`<p class="aside">Against ${source}. ${READING} Stand-ins are named under each finding.</p>
${placesTable(["finding", "published", "ours", "verdict"], rows, rowMarkup, studies)}`;
}

function absolutesMarkup(rows: readonly AbsoluteRow[], studies: readonly MemberSummary[]): Markup {
  return html`<p class="aside">${ABSOLUTES_READING}</p>
${placesTable(["figure", "published", "ours"], rows, absoluteMarkup, studies)}`;
}

function scorecardSections(scorecard: Scorecard, studies: readonly MemberSummary[]) {
  const differences = scorecard.differences.map(({ what, published, ours }) => [what, published, ours]);
  const notRerun = scorecard.notRerun.map(({ where, what, why }) => [where, what, why]);
  return [
    { id: "scorecard", title: "Scorecard", body: scorecardMarkup(scorecard, studies) },
    { id: "rule", title: "The rule", body: html`<p class="aside">${scorecard.rule}</p>` },
    {
      id: "absolutes",
      title: "Absolute figures",
      body: scorecard.absolutes !== undefined && absolutesMarkup(scorecard.absolutes, studies),
    },
    {
      id: "differences",
      title: "Hardware and software",
      body: differences.length > 0 && textTable(["", "published", "ours"], differences),
    },
    {
      id: "not-rerun",
      title: "Not rerun",
      body: notRerun.length > 0 && textTable(["where", "what", "why"], notRerun),
    },
  ].filter(({ body }) => body !== false);
}

/** A suite's front page, which links to the report of each run. */
export function suitePage(summary: SuiteSummary): string {
  const { title, startedAt, studies, scorecard, machines = [] } = summary;
  const notes = suiteNotes(summary);
  const rows = studies.map((study) => [
    html`${reportLink(study)}<small>${cellTally(study.trials)}</small>`,
    html`${study.title}<small>${memberText(study)}</small>`,
  ]);
  return documentOf({
    title,
    styles: STYLES,
    header: html`<header>
<p class="kicker">${title} · ${startedAt.slice(0, 10)} · ${suiteTally(summary)}</p>
<h1 id="finding">${suiteFinding(summary)}</h1>
${notes.length > 0 && html`<div class="notice">${notes.map((note) => html`<p>${note}</p>`)}</div>`}
</header>`,
    sections: [
      ...(scorecard ? scorecardSections(scorecard, studies) : []),
      { id: "studies", title: "Studies", body: textTable(["report", "finding"], rows) },
      ...(machines.length > 0
        ? [{ id: "machines", title: "Machines", body: bullets(machineSentences(machines)) }]
        : []),
    ],
  });
}
