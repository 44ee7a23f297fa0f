import type { Run } from "../results/run.js";
import type { Plan } from "../study/plan.js";
import type { Schema } from "../study/study.js";
import { countOf, type Observations } from "./observations.js";
import { groupsOf, watchedIntervals } from "./precision.js";
import { isUntimed } from "./untimed.js";

/** Sentences on how the run ended and what its figures cover. */
export function notesOn(
  run: Run,
  plan: Plan,
  schema: Schema,
  seen: Observations,
  progress: { pending: number; pendingExtra: number; outOfTime: boolean },
): string[] {
  const { study } = run.header;
  const notes: string[] = [];
  if (isUntimed(run.trials))
    notes.push("An emulated run shows only that the study works. To measure, run it on a machine with KVM.");
  if (progress.pending > 0) {
    const count = progress.pending === 1 ? "1 trial" : `${progress.pending} trials`;
    const atMost = study.precision === undefined && study.maxTimeS === undefined ? "" : "up to ";
    notes.push(`The run is unfinished, with ${atMost}${count} to go. \`quicgap resume\` completes it.`);
  }
  if (progress.outOfTime) {
    const round = run.trials.reduce((last, trial) => Math.max(last, trial.round), 0);
    notes.push(`--max-time (${study.maxTimeS} s) ended the run after round ${round} of ${study.rounds}.`);
  }
  if (study.precision !== undefined && progress.pending === progress.pendingExtra) {
    const intervals = groupsOf(plan).flatMap((group) => watchedIntervals(group, study, schema, seen));
    const missed = intervals.filter(({ precise, needsMore }) => !precise && needsMore === undefined).length;
    const units = intervals.flatMap(({ needsMore }) => needsMore ?? []);
    const percent = Number((study.precision * 100).toPrecision(6));
    if (units.length > 0) {
      notes.push(
        `The precision of ${percent}% is out of reach for ${units.length} of ${intervals.length} intervals: ` +
          `more rounds do not shrink the spread between ${units[0]}s. Add ${units[0]}s, or ask for less.`,
      );
    }
    if (missed > 0) {
      const cure = run.trials.some(({ status, purpose }) => status === "failed" && purpose === "measure")
        ? "Cure the failures, allow"
        : "Allow";
      notes.push(
        `The precision of ${percent}% was not reached for ${missed} of ${intervals.length} intervals. ` +
          `${cure} more rounds or time, or ask for less.`,
      );
    }
  }
  if (study.failOn.length > 0 && plan.unsupported.length > 0) {
    notes.push("The gate does not cover the unsupported cells.");
  }
  const fickle = plan.cells.filter(({ factors }) =>
    (["ok", "unsupported"] as const).every((status) => countOf(seen.of(factors).values(), status) > 0),
  ).length;
  if (fickle > 0) {
    notes.push(
      `${fickle === 1 ? "1 cell was" : `${fickle} cells were`} unsupported in some rounds and ran in others, ` +
        "so a fault may be passing for a lack of support. The figures cover the rounds that ran.",
    );
  }
  return notes;
}
