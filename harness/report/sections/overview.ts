import type { Metric } from "../../study/metric.js";
import { forestAxis, forestRow, forestScale } from "../charts/forest.js";
import { changeText, estimateOf, intervalText, percent } from "../figures.js";
import { foremostGroups } from "../groups.js";
import { type Content, html, leftOut } from "../markup.js";
import { subjectsLeftOut } from "../outline.js";
import type { Page, Section } from "../page.js";
import { capitalised, whole } from "../prose.js";
import { unitAndDirection } from "../titles.js";
import { finalVerdict } from "../verdicts.js";
import { mismatchNote } from "./mismatch-note.js";
import { correctionNote, verdictBadge } from "./verdict-badge.js";

const MOST_ROWS = 30;

export const overviewSection: Section = {
  id: "overview",
  title: "Overview",
  render(page) {
    const { study, titles, headline, groups } = page;
    const charted = page.leading.filter(
      ({ name, chartAgainst }) => chartAgainst || study.metric.includes(name),
    );
    const plots = [...new Set([headline, ...charted])].map((metric) => forest(metric, page));
    const [first] = groups;
    if (first === undefined || plots.every((plot) => plot === false)) return false;
    const several = groups.some(({ candidate }) => candidate !== first.candidate);
    const unit = groups.find((group) => group.unit)?.unit;
    const only = first.candidate === first.baseline ? "itself" : titles.side(first.candidate);
    return html`<p class="aside">The change from ${titles.side(first.baseline)} to
${several ? `each other level of ${study.compare}` : only}, with its 95% interval, from trials
paired by round. An interval inside the grey band of ±${percent(study.margin)} is equivalent.${
      unit && ` A group is pooled: each ${unit} counts once, and the interval is across ${unit}s.`
    }</p>${plots}${leftOut([subjectsLeftOut(page)])}`;
  },
};

function forest(metric: Metric, { groups, study, titles, headline }: Page): Content {
  const shown = foremostGroups(groups, metric, MOST_ROWS);
  const comparisons = shown.flatMap(({ byMetric }) => byMetric.get(metric.name) ?? []);
  if (comparisons.every((comparison) => estimateOf(comparison) === undefined)) return false;
  const scale = forestScale(comparisons, study.margin);
  const rows = comparisons.map((comparison) => {
    const figures =
      estimateOf(comparison) === undefined
        ? html`<small>no complete round</small>`
        : html`<b>${changeText(comparison)}</b> <small>${intervalText(comparison)}</small> ${verdictBadge(comparison)}`;
    const name = titles.comparison(comparison) || titles.sides(comparison.baseline, comparison.candidate)[1];
    return html`<div class="row ${finalVerdict(comparison) ?? "undecided"}"><span class="name">${name}</span>
${forestRow(comparison, scale)}<span class="numbers">${figures}</span>${metric === headline && mismatchNote(comparison)}</div>`;
  });
  return html`<figure class="forest">
<figcaption><h3>${capitalised(metric.title)} <small>${unitAndDirection(metric)}</small></h3></figcaption>
${rows}<div class="row scale">${forestAxis(scale)}</div>${correctionNote(comparisons)}
${leftOut([shown.length < groups.length && `These are the ${MOST_ROWS} clearest gaps of ${whole(groups.length)}.`])}
</figure>`;
}
