import type { CellSummary } from "../../stats/summary.js";
import type { Metric } from "../../study/metric.js";
import { cellKey } from "../../study/plan.js";
import { axesOf, type LevelAxis } from "../charts/level-axis.js";
import { colourKeys, STYLES } from "../charts/palette.js";
import { valueExtent } from "../charts/scales.js";
import { painterOf } from "../charts/svg.js";
import { hidesLabels, sweepLayers, sweepTables } from "../charts/sweep-chart.js";
import { panelsOf, sideNames } from "../charts/sweep-panels.js";
import { pointsOf } from "../charts/sweep-points.js";
import { html, leftOut, type Markup } from "../markup.js";
import type { Page, Section } from "../page.js";
import { capitalised, whole } from "../prose.js";
import { evenlySpaced } from "../selection.js";
import { unitAndDirection } from "../titles.js";

const MOST_PANELS = 12;
/** Where not all panels fit, a few show the pattern as well as many. */
const SAMPLE_PANELS = 6;
const MOST_DOTS_A_CHART = 1200;

export const sweepsSection: Section = {
  id: "charts",
  title: "Charts",
  async render(page) {
    const cells = new Map(page.summary.cells.map((cell) => [cellKey(cell.factors), cell]));
    const charts: Markup[] = [];
    for (const metric of page.schema.metrics) {
      for (const axis of axesOf(metric, page)) {
        const chart = await sweep(metric, axis, page, cells);
        if (chart !== undefined) charts.push(chart);
      }
    }
    const [unit] = page.titles.memberKeys;
    return (
      charts.length > 0 &&
      html`<p class="aside">A large mark is a cell's mean, and its bar the 95% interval, cut off at the chart's edge.
The small dots beside it are its trials, in the order of the rounds.${
        unit && ` For a group they are the means of its ${unit}s, and the interval is across those.`
      }</p><div class="figures">${charts}</div>`
    );
  },
};

async function sweep(
  metric: Metric,
  axis: LevelAxis,
  page: Page,
  summaries: ReadonlyMap<string, CellSummary>,
): Promise<Markup | undefined> {
  const names = sideNames(axis, page);
  const all = panelsOf(axis, page)
    .map(({ title, cells }) => ({
      title,
      cells: cells.flatMap(({ cell, side, place }) => {
        const estimate = summaries.get(cellKey(cell.factors))?.metrics[metric.name];
        return estimate === undefined || side >= STYLES.length ? [] : [{ cell, side, place, estimate }];
      }),
    }))
    .filter(({ cells }) => cells.length > 0);
  const shown = all.length <= MOST_PANELS ? all : evenlySpaced(all, SAMPLE_PANELS);
  if (shown.length === 0) return undefined;

  const full = shown.map(({ title, cells }) => ({ title, points: pointsOf(cells, metric, page) }));
  const dotsEach = Math.max(3, Math.floor(MOST_DOTS_A_CHART / full.flatMap(({ points }) => points).length));
  const panels = full.map(({ title, points }) => ({
    title,
    points: points.map((point) => ({ ...point, values: evenlySpaced(point.values, dotsEach) })),
  }));
  const points = panels.flatMap((panel) => panel.points);
  const means = points.map(({ estimate }) => estimate.mean);
  const extent = valueExtent([...means, ...points.flatMap(({ values }) => values)], means);
  const paint = painterOf(sweepLayers(metric, axis, extent));

  const heading = `${capitalised(metric.title)} against ${axis.title}`;
  const sideCount = Math.min(Math.max(1, names.length), STYLES.length);
  const drawn: Markup[] = [];
  for (const { title, points } of panels) {
    const chart = await paint(
      sweepTables(points, axis, sideCount),
      [heading, title].filter(Boolean).join(": "),
    );
    drawn.push(html`<div class="panel">${title !== "" && html`<h4>${title}</h4>`}${chart}</div>`);
  }
  return html`<figure class="${panels.length > 1 ? "wide" : "narrow"}">
<figcaption><h3>${heading} <small>${unitAndDirection(metric)}</small></h3>
<p class="legend">${colourKeys(names)}</p></figcaption>
<div class="panels">${drawn}</div>
${axis.kind === "nominal" && hidesLabels(axis) && html`<p class="aside">From left to right: ${axis.levels.map(({ label }) => label).join("; ")}.</p>`}
${leftOut([
  shown.length < all.length && `${shown.length} of ${whole(all.length)} panels are shown.`,
  axis.levels.length < axis.levelCount &&
    `${axis.levels.length} of ${whole(axis.levelCount)} levels of ${axis.key} are shown.`,
  names.length > STYLES.length &&
    `The first ${STYLES.length} of ${whole(names.length)} levels of ${page.study.compare} are shown.`,
  points.some(({ estimate }) => estimate.n > dotsEach) &&
    `At most ${dotsEach} trials of a cell${page.titles.memberKeys.length > 0 ? ", or means of a group," : ""} are drawn; its mean and interval use every one.`,
])}</figure>`;
}
