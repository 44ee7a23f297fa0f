import { counted } from "../report/prose.js";
import { cellTally } from "../report/tallies.js";
import { scoreTally } from "../scorecard/text.js";
import type { MemberSummary, SuiteSummary } from "./suite.js";

export function suiteTally({ studies, trials }: SuiteSummary): string {
  return `${studies.length} ${studies.length === 1 ? "study" : "studies"}, ${cellTally(trials)}`;
}

export function suiteFinding(summary: SuiteSummary): string {
  return summary.scorecard ? scoreTally(summary.scorecard) : `${suiteTally(summary)}.`;
}

export function suiteNotes({ trials, studies, notes = [] }: SuiteSummary): string[] {
  const unfinished = `Up to ${counted(trials.pending, "trial")} still to run: \`quicgap resume DIR\` finishes the suite.`;
  return [
    ...notes,
    ...(trials.pending > 0 ? [unfinished] : []),
    ...studies.flatMap(({ name, gate }) => (gate?.tripped ? `The gate of ${name} tripped.` : [])),
  ];
}

export function memberText({ finding, traces }: MemberSummary): string {
  return traces === undefined ? finding : `${finding} ${traces}`;
}
