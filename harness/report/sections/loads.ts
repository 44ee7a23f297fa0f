import type { Trial } from "../../results/trial.js";
import type { Waterfall } from "../../trial/waterfall.js";
import {
  type Allowance,
  barKeys,
  endMsOf,
  longestFirst,
  markKeys,
  rowText,
  timeAxis,
  waterfallChart,
} from "../charts/waterfall-chart.js";
import { type Content, html, leftOut, type Markup } from "../markup.js";
import type { Page } from "../page.js";
import { counted, whole } from "../prose.js";
import type { SurveyResult } from "../surveys.js";
import { evidenceFolder } from "../troubles.js";
import { typicalRound } from "../typical-round.js";
import { byImportance } from "../verdicts.js";

// Shared by all the pictures, these keep the page under about 10 MB.
const MOST_WATERFALLS = 800;
const MOST_ROWS = 140_000;
const MOST_LABELS = 8000;
const MOST_SCREENSHOT_BYTES = 2_400_000;
const LARGEST_SCREENSHOT_BYTES = 200_000;

/** The waterfalls of one round. */
interface Round {
  readonly survey: SurveyResult;
  readonly trials: readonly Trial[];
  readonly waterfalls: readonly (Waterfall | undefined)[];
}

/** A folded panel for each subject that has evidence, and the names of those. */
export function loadsOf(
  surveys: readonly SurveyResult[],
  noun: string,
  page: Page,
): { markup: Content; shown: ReadonlySet<string> } {
  const ranked = surveys.flatMap(({ headline }) => headline.members).sort(byImportance);
  const all = [...new Set(ranked.map(({ name }) => name))];
  const names = all.slice(0, Math.floor(MOST_WATERFALLS / (2 * surveys.length)));
  const count = 2 * surveys.length * names.length;
  const allowance = { rows: Math.floor(MOST_ROWS / count), labels: Math.floor(MOST_LABELS / count) };

  const panels = new Map<string, Markup>();
  let [screenshotBytes, dropped, isLabelCapped] = [0, 0, false];
  for (const name of names) {
    const rounds = surveys.map((survey) => roundOf(name, survey, page));
    const drawn = rounds.flatMap(({ waterfalls }) => waterfalls.flatMap((each) => each ?? []));
    if (drawn.length === 0) continue;
    isLabelCapped ||= drawn.some(({ rows }) => rows.length > allowance.labels);
    const jpeg = drawn.map(({ screenshotJpeg }) => screenshotJpeg).find(isJpeg);
    const room = Math.min(LARGEST_SCREENSHOT_BYTES, MOST_SCREENSHOT_BYTES - screenshotBytes);
    const fits = jpeg !== undefined && jpeg.length <= room;
    if (fits) screenshotBytes += jpeg.length;
    else if (jpeg !== undefined) dropped++;
    panels.set(
      name,
      html`<details id="${page.portraits.get(name)?.anchor}"><summary>${name}</summary><div class="load">
<div>${rounds.map((round) => roundFigure(round, allowance, page))}</div>
${fits && html`<img loading="lazy" alt="Screenshot of ${name}" src="data:image/jpeg;base64,${Buffer.from(jpeg).toString("base64")}">`}
</div></details>\n`,
    );
  }
  const lacking = names.length - panels.size;
  const markup = html`<h3>Waterfalls</h3><p class="aside">Each is of a typical round: the one with the median gap in
${page.headline.title}. A bar is one request; point at it for its URL.${
    lacking > 0 &&
    ` There is none for ${counted(lacking, noun)}, for lack of a complete round with readable evidence.`
  }</p>
<div class="loads">${[...page.portraits.keys()].map((name) => panels.get(name))}</div>
${leftOut(
  [
    names.length < all.length &&
      `Only the ${names.length} clearest gaps of ${counted(all.length, noun)} have pictures.`,
    isLabelCapped && `Only the ${whole(allowance.labels)} longest requests of a waterfall name their URL.`,
    dropped > 0 && `To keep this file small, it lacks ${counted(dropped, "screenshot")}.`,
  ],
  "the folders under raw/",
)}`;
  return { markup, shown: new Set(panels.keys()) };
}

function isJpeg(bytes: Uint8Array | undefined): boolean {
  return bytes?.[0] === 0xff && bytes[1] === 0xd8;
}

function roundOf(name: string, survey: SurveyResult, page: Page): Round {
  const pairs = page.portraits.get(name)?.pools.get(survey.key)?.pairs ?? [];
  const [first = [], ...others] = pairs.map(({ baseline, candidate }) =>
    [baseline.factors, candidate.factors].map(page.measuredIn),
  );
  const trials = typicalRound(first, page.headline, ...others);
  return { survey, trials, waterfalls: trials.map((trial) => readable(trial, page)) };
}

/** Evidence is a file that anything may have happened to, and it must cost no more than its picture. */
function readable(trial: Trial, page: Page): Waterfall | undefined {
  try {
    const waterfall = page.waterfallOf(trial);
    if (waterfall === undefined) return undefined;
    const rows = waterfall.rows.filter(
      ({ url, startMs, firstByteMs = 0, endMs, bodyBytes }) =>
        typeof url === "string" && [startMs, firstByteMs, endMs, bodyBytes].every(Number.isFinite),
    );
    return { ...waterfall, rows, marks: waterfall.marks.filter(({ timeMs }) => Number.isFinite(timeMs)) };
  } catch {
    return undefined;
  }
}

function roundFigure({ survey, trials, waterfalls }: Round, allowance: Allowance, { titles }: Page): Content {
  const [first] = trials;
  if (first === undefined)
    return html`<p class="aside">${survey.title}: no round has a result on both sides.</p>`;
  const drawn = waterfalls.flatMap((each) => each ?? []);
  const endMs = endMsOf(drawn);
  const sides = trials.map((trial, side) => {
    const [name = "", waterfall] = [survey.sides[side], waterfalls[side]];
    const folder = html`<code>${evidenceFolder(trial)}</code>`;
    if (waterfall === undefined)
      return html`<p class="legend"><b>${name}</b> no readable evidence in ${folder}</p>`;
    const { rows } = waterfall;
    const [longest] = rows.toSorted(longestFirst);
    const cut = rows.length > allowance.rows && `the ${whole(allowance.rows)} longest of `;
    return html`<p class="legend"><b>${name}</b><span>${cut}${counted(rows.length, "request")}</span>${markKeys(waterfall)}</p>
${waterfallChart(waterfall, endMs, allowance, `Waterfall of ${name}`)}${timeAxis(endMs)}
<p class="source">${longest && `Longest: ${rowText(longest)}. `}${folder}</p>`;
  });
  const keys = barKeys(
    drawn.flatMap(({ rows }) => rows),
    (protocol) => titles.label("protocol", protocol),
  );
  return html`<figure><h4>${survey.title === "" ? "Round" : `${survey.title}, round`} ${first.round}</h4>
${drawn.length > 0 && html`<p class="legend">${keys}</p>`}${sides}</figure>`;
}
