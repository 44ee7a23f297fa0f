import type { Setup, TuningChange } from "../../results/run.js";
import { html, leftOut, type Markup } from "../markup.js";
import type { Section } from "../page.js";
import { whole } from "../prose.js";
import { groupBy } from "../selection.js";

const MOST_VARIANTS = 24;

type Variant = Setup["tuning"][number];

export const tuningSection: Section = {
  id: "tuning",
  title: "Changed defaults",
  render({ run }) {
    const variants = run.header.setup.tuning.filter(({ changes }) => changes.length > 0);
    if (variants.length === 0) return false;
    const cut =
      variants.length > MOST_VARIANTS && `These are the first ${MOST_VARIANTS} of ${whole(variants.length)}.`;
    return html`<div class="notice"><p><code>--tuning fair</code> changed the defaults below. <b>Software as it ships may
be slower than this report shows.</b> Paste these lines to get the same, or measure what ships with
<code>--tuning stock</code>.</p></div>
${variants.slice(0, MOST_VARIANTS).map((variant, index) => variantBlock(variant, index === 0))}
${leftOut([cut], "run.json")}`;
  },
};

function variantBlock({ appliesTo, changes }: Variant, open: boolean): Markup {
  const places = [...groupBy(changes, ({ where }) => where)].map(([where, alike]) =>
    placeBlock(where, alike),
  );
  return html`<details${open && html` open`}><summary>For ${appliesTo || "every cell"}</summary>${places}</details>`;
}

/** The lines stand apart from their reasons, since each file has its own way to write a comment. */
function placeBlock(where: string, changes: readonly TuningChange[]): Markup {
  const reasons = changes.map(
    ({ line, stock, why }) =>
      html`<li><code>${line}</code> <span class="aside">stock: ${stock}</span><br>${why}</li>`,
  );
  return html`<h3>${where}</h3><div class="paste"><pre><code>${changes.map(({ line }) => line).join("\n")}</code></pre>
<ul class="reasons">${reasons}</ul></div>`;
}
