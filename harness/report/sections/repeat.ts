import { html } from "../markup.js";
import type { Section } from "../page.js";

export const repeatSection: Section = {
  id: "repeat",
  title: "Repeat it",
  render: ({ repeatCommand, run }) => html`<pre><code>${repeatCommand}</code></pre>
<p class="aside">Beside this file, <code>summary.json</code> holds every comparison, <code>trials.csv</code> every
trial and <code>raw/</code> the evidence.${
    run.header.traces &&
    html` <code>traces/</code> holds a copy of each trace, so run the command in this folder.`
  }</p>`,
};
