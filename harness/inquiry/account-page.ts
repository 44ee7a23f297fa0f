import { forestAxis, forestRow, forestScale } from "../report/charts/forest.js";
import { documentOf } from "../report/document.js";
import { type Content, html } from "../report/markup.js";
import { RUN_FILES } from "../results/files.js";
import { type Account, type Block, changeOf, type Entry, intervalOf, type Passage } from "./account.js";
import type { Gain } from "./inquiry.js";

/** A cure's name is longer than a metric's. */
const STYLES = `
@media (min-width: 48rem) {
  .forest .row { grid-template-columns: 38% 1fr 14rem; margin-block: .3rem; }
  .forest .row .numbers { grid-template-columns: 5rem 1fr; }
}`;

function direction(gain: Gain | null): string {
  const [low = 0, high = Infinity] = gain?.ci95 ?? [];
  return low > 1 ? "better" : high < 1 ? "worse" : "undecided";
}

function forest(entries: readonly Entry[], margin: number): Content {
  const scale = forestScale(
    entries.flatMap(({ gain }) => gain ?? []),
    margin,
  );
  const rows = entries.map(
    ({
      name,
      gain,
      remark,
    }) => html`<div class="row ${direction(gain)}"><span class="name">${name}<br><small>${remark}</small></span>
${gain !== null && html`${forestRow(gain, scale)}<span class="numbers"><b>${changeOf(gain)}</b> <small>${intervalOf(gain)}</small></span>`}</div>`,
  );
  return html`<figure class="forest">${rows}<div class="row scale">${forestAxis(scale)}</div></figure>`;
}

function contentOf(block: Block, margin: number): Content {
  switch (block.kind) {
    case "text":
      return html`<p>${block.text}</p>`;
    case "gains":
      return forest(block.entries, margin);
    case "lines":
      return html`<h3>${block.where}</h3><pre><code>${block.lines.join("\n")}</code></pre>`;
    case "drawn":
      return block.html;
  }
}

function sources({ folders = [] }: Passage): Content {
  const links = folders.map(
    (folder) => html` <a href="${encodeURIComponent(folder)}/${RUN_FILES.report}">${folder}</a>`,
  );
  return links.length > 0 && html`<p class="aside">In full:${links}</p>`;
}

/** `margin` is the band that its charts shade on each side of no change. */
export function accountPage({ title, finding, passages }: Account, margin: number): string {
  return documentOf({
    title,
    styles: STYLES,
    header: html`<header><p class="kicker">${title}</p><h1 id="finding">${finding}</h1>
<p class="aside">Changes are in goodput, from trials paired by round, with their 95% intervals.</p></header>`,
    sections: passages.map((passage, index) => ({
      id: `part-${index + 1}`,
      title: passage.title,
      body: [passage.blocks.map((block) => contentOf(block, margin)), sources(passage)],
    })),
  });
}
