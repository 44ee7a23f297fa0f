import { html } from "../markup.js";
import type { Section } from "../page.js";

export const repeatSection: Section = {
  id: "repeat",
  title: "Repeat it",
  render: ({ repeatCommand }) => html`<pre><code>${repeatCommand}</code></pre>
<p class="aside">Beside this file, <code>summary.json</code> holds every comparison, <code>trials.csv</code> every
trial and <code>raw/</code> the evidence.</p>`,
};
