import { recordLabel } from "../../traces/record.js";
import { figure, NO_FIGURE } from "../figures.js";
import { bullets, html, leftOut, type Markup } from "../markup.js";
import type { Section } from "../page.js";
import { counted, firstFew, whole } from "../prose.js";
import { groupBy } from "../selection.js";
import { sidesMet, type TraceMet, tracesMet } from "../traces-met.js";

const MOST_OPEN_ROWS = 16;
const MOST_ROWS = 1000;
const MOST_SIDES = 6;
const MOST_READINGS = 40;
const MOST_NAMED = 3;

export const tracesSection: Section = {
  id: "traces",
  title: "Traces",
  render(page) {
    const all = tracesMet(page);
    if (all.length === 0) return false;
    const sides = sidesMet(all, page).slice(0, MOST_SIDES);
    const rest = all.slice(MOST_OPEN_ROWS, MOST_ROWS);
    const readings = [...groupBy(all, ({ record }) => `${record.format}: ${record.reading}`)];
    return html`<p class="aside">A trace loops, and a trial meets the stretch from its offset on. "Met" is the share of
the trace's length that the trials covered together. "Used" is the mean share of the offered rate that a side's
trials used. The mean is the file's, before any scaling.${
      all.some(({ record }) => record.synthetic) &&
      " A synthetic trace comes from a model, and is no recording."
    }</p>
${table(all.slice(0, MOST_OPEN_ROWS), sides)}
${rest.length > 0 && html`<details><summary>${counted(rest.length, "more trace")}</summary>${table(rest, sides)}</details>`}
<h3>How they were read</h3>
${bullets(
  readings.slice(0, MOST_READINGS).map(
    ([reading, alike]) =>
      html`${reading} <small>(${firstFew(
        alike.map(({ record }) => recordLabel(record)),
        MOST_NAMED,
      )})</small>`,
  ),
)}
${leftOut(
  [
    all.length > MOST_ROWS && `These are the first ${whole(MOST_ROWS)} traces of ${whole(all.length)}.`,
    readings.length > MOST_READINGS &&
      `These are the first ${MOST_READINGS} readings of ${whole(readings.length)}.`,
  ],
  "run.json",
)}`;
  },
};

function share(percent: number | undefined): string {
  return percent === undefined ? NO_FIGURE : `${figure(percent)}%`;
}

function table(traces: readonly TraceMet[], sides: readonly [level: string, label: string][]): Markup {
  const columns = [
    "format",
    "length (s)",
    "mean (Mbit/s)",
    "met",
    ...sides.map(([, label]) => `used, ${label}`),
  ];
  const rows = traces.map(({ record, coveredPercent, usePercent }) => {
    const cells = [
      [record.format, record.options.unit].filter(Boolean).join(", "),
      figure(record.durationS),
      figure(record.meanMbps),
      share(coveredPercent),
      ...sides.map(([level]) => share(usePercent.get(level))),
    ];
    return html`<tr><th scope="row">${recordLabel(record)}</th>${cells.map((text) => html`<td>${text}</td>`)}</tr>`;
  });
  return html`<div class="traces"><table>
<thead><tr><td></td>${columns.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
<tbody>${rows}</tbody></table></div>`;
}
