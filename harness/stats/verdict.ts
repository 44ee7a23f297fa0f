import type { Verdict } from "../study/study.js";
import type { Effect } from "./effect.js";
import { intervalOf, pValue } from "./student.js";
import type { Interval } from "./summary.js";

/** The effects that count as no change. For a difference the margin is a share of the baseline's mean. */
function bandOf(effect: Effect, margin: number): Interval {
  const size = effect.baselineMean ?? 0;
  return [effect.scale.change(-margin, size), effect.scale.change(margin, size)];
}

export function verdictOf(
  effect: Effect,
  better: "higher" | "lower",
  margin: number,
  alpha: number,
): Verdict {
  if (effect.mean === null) return "undecided";
  const [low, high] = intervalOf(effect.mean, alpha);
  const [least, most] = bandOf(effect, margin);
  if (low >= least && high <= most) return "equivalent";
  if (low > 0) return better === "higher" ? "better" : "worse";
  if (high < 0) return better === "lower" ? "better" : "worse";
  return "undecided";
}

/** The least `alpha` at which the interval still bears the verdict out. */
export function pValueOfVerdict(effect: Effect, verdict: Verdict, margin: number): number {
  const { mean } = effect;
  if (mean === null || verdict === "undecided") return 1;
  if (mean.standardError === 0) return 0;
  if (verdict !== "equivalent") return pValue(mean, 0);
  const [least, most] = bandOf(effect, margin);
  return pValue(mean, most - mean.value < mean.value - least ? most : least);
}
