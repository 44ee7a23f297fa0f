import type { Comparison } from "../../stats/summary.js";
import { type Content, html } from "../markup.js";
import { CORRECTION_NOTE, finalVerdict, isWeakenedByCorrection, verdictText } from "../verdicts.js";

export function verdictBadge(comparison: Comparison): Content {
  const verdict = finalVerdict(comparison);
  return verdict !== null && html`<span class="verdict ${verdict}">${verdictText(comparison)}</span>`;
}

/** The footnote, if any of these has a badge that points to it. */
export function correctionNote(comparisons: readonly Comparison[]): Content {
  return comparisons.some(isWeakenedByCorrection) && html`<p class="left-out">${CORRECTION_NOTE}</p>`;
}
