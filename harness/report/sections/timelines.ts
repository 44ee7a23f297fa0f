import type { Trial } from "../../results/trial.js";
import { setsOf } from "../../study/cells.js";
import { bandKey, colourKeys, DASHES, dashKeys, offeredKey } from "../charts/palette.js";
import { type Painter, painterOf } from "../charts/svg.js";
import { cornersOf, OFFERED_LINE, offeredSteps, timelineLayers } from "../charts/timeline-chart.js";
import { html, leftOut, type Markup } from "../markup.js";
import type { Page, Section } from "../page.js";
import { capitalised, listed, whole } from "../prose.js";
import { groupBy } from "../selection.js";
import { type Subject, timelineSubjects } from "../timeline-subjects.js";
import { evidenceFolder } from "../troubles.js";
import { typicalRound } from "../typical-round.js";

export const timelinesSection: Section = {
  id: "time-series",
  title: "Over time",
  async render(page) {
    const painters = new Map<string, Painter>();
    const painterFor = (unit: string): Painter => {
      const painter = painters.get(unit) ?? painterOf(timelineLayers(unit));
      painters.set(unit, painter);
      return painter;
    };
    const subjects = timelineSubjects(page);
    const figures: Markup[] = [];
    for (const subject of subjects) {
      const [first = [], ...others] = subject.choices.map((cells) => cells.map(page.measuredIn));
      const trials = typicalRound(first, page.headline, ...others);
      const figure = await timeline(subject, trials, page, painterFor);
      if (figure !== undefined) figures.push(figure);
    }
    if (figures.length === 0) return false;
    const total = page.groups.length + page.loneCells.length;
    const median = page.groups.length > 0 ? "gap in" : "value of";
    return html`<p class="aside">Each is a typical round: the one with the median ${median} ${page.headline.title}.</p>
<div class="timelines">${figures}</div>
${leftOut([subjects.length < total && `${figures.length} of ${whole(total)} are shown.`], "the folders under raw/")}`;
  },
};

function sharesLink({ study }: Page): boolean {
  const levels = study.factors[study.compare] ?? [];
  const settings = levels.map((level) =>
    Object.entries(setsOf(study.compare, level)).filter(
      ([name]) => name === "link" || name.startsWith("trace-"),
    ),
  );
  return new Set(settings.map((each) => JSON.stringify(each))).size <= 1;
}

async function timeline(
  { title, names, memberKey }: Subject,
  trials: readonly Trial[],
  page: Page,
  painterFor: (unit: string) => Painter,
): Promise<Markup | undefined> {
  const series = trials
    .flatMap((trial, side) => page.seriesOf(trial).map((each) => ({ ...each, side })))
    .filter(({ points }) => points.length > 0);
  if (series.length === 0) return undefined;
  const place = [title, memberKey && trials[0]?.factors[memberKey]].filter(Boolean).join(", ");
  const heading = `${place === "" ? "Round" : `${place}, round`} ${trials[0]?.round}`;

  const panels: Markup[] = [];
  for (const [name, all] of groupBy(series, (each) => each.title)) {
    const links = all.filter(({ line }) => line === OFFERED_LINE);
    // Sides that differ in their link have no one ground, and each gets a line of its own.
    const offered = sharesLink(page) ? offeredSteps(links) : [];
    const alike = offered.length === 0 ? all : all.filter((each) => !links.includes(each));
    if (alike.length === 0) continue;
    const lines = [...new Set(alike.map(({ line }) => line))];
    const steps = alike
      .map((each) => ({ each, side: each.side, line: lines.indexOf(each.line) }))
      .filter(({ line }) => line < DASHES.length)
      .flatMap(({ each, side, line }) =>
        cornersOf(each).map((corner, order) => ({ ...corner, side, line, order })),
      );
    const bands = all.flatMap(({ side, bands }) =>
      (bands?.spans ?? []).map(([timeS, toS]) => ({ timeS, toS, side })),
    );
    const bandKeys = all.flatMap(({ side, bands }) =>
      bands?.spans.length ? [bandKey([bands.name, names[side]].filter(Boolean).join(", "), side)] : [],
    );
    const chart = await painterFor(all[0].unit)(
      { steps, offered, bands },
      `${capitalised(name)} over time: ${heading}`,
    );
    const rest = lines.slice(DASHES.length);
    panels.push(html`<div class="panel"><h4>${capitalised(name)}</h4>${chart}
${(lines.length > 1 || offered.length > 0 || bandKeys.length > 0) && html`<p class="legend">${dashKeys(lines)}${offered.length > 0 && offeredKey("what the link offered")}${bandKeys}${rest.length > 0 && `not drawn: ${listed(rest)}`}</p>`}</div>`);
  }
  const folders = trials.map((trial) => html`<code>${evidenceFolder(trial)}</code>`);
  return html`<figure><figcaption><h3>${heading}</h3><p class="legend">${colourKeys(names)}</p>
<p class="legend">${folders}</p></figcaption>${panels}</figure>`;
}
