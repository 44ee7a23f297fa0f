import { withRoles } from "../report/roles.js";
import { describeLevels, levelLabel, namingFactors } from "../study/naming.js";
import type { Plan } from "../study/plan.js";
import type { Schema, Study } from "../study/study.js";
import { FEWEST_FOR_INTERVAL } from "./effect.js";
import type { Comparison, DeclinedCell, Summary } from "./summary.js";

/** Judges `failOn`. Lack of evidence never passes for evidence. */
export function gateOf(
  comparisons: readonly Comparison[],
  declined: readonly DeclinedCell[],
  pending: number,
  study: Study,
  plan: Plan,
  schema: Schema,
): NonNullable<Summary["gate"]> {
  const varying = namingFactors([...plan.cells, ...declined], study, schema);
  const subject = ({ metric, baseline, candidate, factors }: Comparison): string => {
    const [from, to] = [baseline, candidate].map((level) => levelLabel(schema, plan.compare, level));
    const where = describeLevels(schema, withRoles(schema, factors, varying), varying);
    return `${metric} of ${to} against ${from}${where && ` (${where})`}`;
  };
  const gated = comparisons.filter((comparison) => comparison.correctedVerdict);
  const reasons = gated.flatMap((comparison) => {
    const objection = objectionTo(comparison, study);
    return objection ? [`${subject(comparison)} ${objection}.`] : [];
  });
  if (!gated.some((comparison) => comparison.ci95 !== null)) {
    reasons.unshift(`The gate compared nothing: ${whyNothing(gated, study, plan)}.`);
  }
  const [first] = declined;
  if (first !== undefined) {
    const where =
      describeLevels(schema, withRoles(schema, first.factors, varying), varying) || "the only cell";
    const others = declined.length === 1 ? "" : ` and ${declined.length - 1} more`;
    reasons.unshift(
      `A cell turned out unsupported (${where}${others}). That trips every gate, since the cause may be a fault: a script that lacks a library exits with 127 too, and a firewall can hide HTTP/3.`,
    );
  }
  if (pending > 0) reasons.push("The run is unfinished. `quicgap resume` completes it.");
  return { tripped: reasons.length > 0, reasons };
}

function objectionTo(comparison: Comparison, { failOn }: Study): string | undefined {
  const { verdict, correctedVerdict, failures } = comparison;
  if (correctedVerdict && failOn.includes(correctedVerdict)) {
    return verdict === correctedVerdict
      ? `is ${verdict}`
      : `is ${correctedVerdict} once corrected for the number of comparisons`;
  }
  // The trials that failed may be the very ones that would have tripped the strict gate.
  const failed = failures.baseline + failures.candidate;
  if (failed > 0 && failOn.includes("undecided")) {
    return `lost ${failed === 1 ? "a trial" : `${failed} trials`} to failure, which counts as undecided`;
  }
  return undefined;
}

function whyNothing(gated: readonly Comparison[], study: Study, plan: Plan): string {
  if (plan.pairs.length === 0) return `no two supported cells differ in ${plan.compare} alone`;
  if (gated.length === 0) return `there is no better direction for ${study.metric.join(" or ")}`;
  const units = [...new Set(gated.map(({ unit }) => `${unit ?? "pair"}s`))];
  return `no comparison of ${study.metric.join(" or ")} has ${FEWEST_FOR_INTERVAL} ${units.join(" or ")}`;
}
