import type { CellBottleneck } from "../../bottleneck/cause.js";
import { figure } from "../figures.js";
import { agreementText, causeText, type JudgedCell, judged, type Side, sidesOfRun } from "../limits.js";
import { type Content, html, leftOut, type Markup } from "../markup.js";
import type { Page, Section } from "../page.js";
import { counted, firstFew, whole } from "../prose.js";

const MOST_CARDS = 24;
const MOST_NAMED = 200;

const UNITS: Readonly<Record<string, string>> = {
  Percent: "%",
  NsPerByte: " ns per byte",
  Mbps: " Mbit/s",
  Ms: " ms",
  Bytes: " bytes",
  Count: "",
};

export const limitsSection: Section = {
  id: "limits",
  title: "Limited by",
  render(page) {
    const cells = judged(page.summary.cells);
    if (cells.length === 0) return false;
    const cards =
      cells.length <= MOST_CARDS
        ? cells.map((cell) => cellCard(cell, page))
        : sidesOfRun(page).flatMap((side) => causeCards(side, page));
    return html`<p class="aside">Each trial is judged from its own counters. A cell has the cause of most of its trials,
with the figures of a typical one.</p>
<div class="cards">${cards.slice(0, MOST_CARDS)}</div>
${leftOut([cards.length > MOST_CARDS && `These are the first ${MOST_CARDS} of ${whole(cards.length)}.`])}`;
  },
};

function cellCard({ factors, bottleneck }: JudgedCell, { titles }: Page): Markup {
  return html`<article class="card limit"><h3>${titles.cell(factors)} <small>${agreementText(bottleneck)}</small></h3>
<p>Limited by <b>${causeText(bottleneck)}</b>${bottleneck.reason && `: ${bottleneck.reason}`}.</p>${grounds(bottleneck)}</article>\n`;
}

function causeCards({ name, count, byCause }: Side, { titles }: Page): Markup[] {
  return byCause.map((cells) => {
    const [{ factors, bottleneck }] = cells;
    const names = cells.map((cell) => titles.cell(cell.factors));
    return html`<article class="card limit"><h3>${name} <small>${whole(cells.length)} of ${counted(count, "cell")}</small></h3>
<p>Limited by <b>${causeText(bottleneck)}</b>. For one, ${titles.cell(factors)}: ${bottleneck.reason}
<small>${agreementText(bottleneck)}</small></p>${grounds(bottleneck)}
<details><summary>The cells</summary><p class="aside">${firstFew(names, MOST_NAMED)}</p></details></article>\n`;
  });
}

/** Advice has its commands between backticks. */
function withCode(text: string): Content {
  return text.split("`").map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part));
}

function grounds({ figures, next }: CellBottleneck): Content {
  const rows = Object.entries(figures).map(([name, value]) => {
    const [suffix = "", unit = ""] = Object.entries(UNITS).find(([ending]) => name.endsWith(ending)) ?? [];
    const words = name
      .slice(0, name.length - suffix.length)
      .replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    return html`<dt>${words}</dt><dd>${figure(value)}${unit}</dd>`;
  });
  return [
    rows.length > 0 && html`<dl>${rows}</dl>`,
    next !== "" && html`<p><b>Try:</b> ${withCode(next)}</p>`,
  ];
}
