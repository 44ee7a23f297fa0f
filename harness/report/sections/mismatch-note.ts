import type { Comparison } from "../../stats/summary.js";
import { html, type Markup } from "../markup.js";
import { mismatchNotes } from "../surveys.js";

export function mismatchNote(comparison: Comparison | undefined): Markup[] {
  return mismatchNotes(comparison).map(
    (note) => html`<p class="unlike"><a href="#warnings">Warning</a>: ${note}.</p>`,
  );
}
