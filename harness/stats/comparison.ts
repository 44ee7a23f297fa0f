import type { Levels } from "../study/factor.js";
import type { Metric } from "../study/metric.js";
import type { Study } from "../study/study.js";
import type { Effect } from "./effect.js";
import { holm } from "./holm.js";
import type { UnlikePairs } from "./mismatch.js";
import { unscaled } from "./scale.js";
import { intervalOf } from "./student.js";
import type { Comparison } from "./summary.js";
import { pValueOfVerdict, verdictOf } from "./verdict.js";
import {
  memberWarnings,
  oneSidedFailureWarning,
  outlierWarnings,
  type Side,
  scaleWarning,
} from "./warnings.js";

/** Two sides set against each other: two cells of a run, or one cell of two runs. */
export interface Contest {
  readonly factors: Levels;
  readonly baseline: Side & { readonly level: string };
  readonly candidate: Side & { readonly level: string };
  /** Where the effects are pooled over a folder: what one file of it is. */
  readonly unit?: string;
  /** What each sample of an effect is made of, for warnings. */
  readonly places: readonly string[];
  readonly unlike?: readonly UnlikePairs[];
  readonly effects: readonly { readonly metric: Metric; readonly effect: Effect }[];
}

export interface Rules extends Pick<Study, "margin" | "metric"> {
  readonly alpha: number;
}

/** One comparison for each effect, with the verdicts on the listed metrics corrected for their number. */
export function judge(contests: readonly Contest[], rules: Rules): Comparison[] {
  const comparisons: Comparison[] = [];
  const claims: { index: number; p: number }[] = [];
  for (const contest of contests) {
    const oneSided = oneSidedFailureWarning(contest.baseline, contest.candidate);
    for (const { metric, effect } of contest.effects) {
      const comparison = comparisonOf(contest, metric, effect, oneSided, rules);
      if (comparison.correctedVerdict && effect.mean !== null) {
        const p = pValueOfVerdict(effect, comparison.correctedVerdict, rules.margin);
        claims.push({ index: comparisons.length, p });
      }
      comparisons.push(comparison);
    }
  }
  const survives = holm(
    claims.map((claim) => claim.p),
    rules.alpha,
  );
  const lost = new Set(claims.filter((_, rank) => !survives[rank]).map((claim) => claim.index));
  return comparisons.map((each, index) =>
    lost.has(index) ? { ...each, correctedVerdict: "undecided" } : each,
  );
}

function comparisonOf(
  contest: Contest,
  metric: Metric,
  effect: Effect,
  oneSided: string | undefined,
  rules: Rules,
): Comparison {
  const { scale, value, mean } = effect;
  const figure = value === null ? null : scale.from(value);
  const earned = metric.better ? verdictOf(effect, metric.better, rules.margin, rules.alpha) : null;
  const verdict = earned && oneSided ? "undecided" : earned;
  const { unit, places, unlike = [] } = contest;
  const warnings = [
    oneSided,
    ...unlike.map(({ warning }) => warning),
    scaleWarning(metric, effect),
    ...(unit === undefined ? outlierWarnings(effect, places) : memberWarnings(effect, unit)),
  ];
  return {
    factors: contest.factors,
    metric: metric.name,
    baseline: contest.baseline.level,
    candidate: contest.candidate.level,
    n: effect.n,
    ...(unit !== undefined && { unit }),
    ...(scale.kind === "ratio" ? { ratio: figure } : { difference: figure }),
    ci95: mean && unscaled(scale, intervalOf(mean, rules.alpha)),
    verdict,
    ...(rules.metric.includes(metric.name) && { correctedVerdict: verdict }),
    baselineMean: effect.baselineMean,
    candidateMean: effect.candidateMean,
    failures: { baseline: contest.baseline.failed, candidate: contest.candidate.failed },
    ...(unlike.length > 0 && { mismatches: unlike.map(({ mismatch }) => mismatch) }),
    warnings: warnings.filter((warning) => warning !== undefined),
  };
}
