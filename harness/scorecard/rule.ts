import type { Interval } from "../stats/summary.js";
import type { Published } from "./findings.js";

export const SCORES = ["holds", "smaller", "larger", "reversed", "undecided"] as const;
export type Score = (typeof SCORES)[number];

/** A gap is the logarithm of a ratio. One of this size or less counts as none. */
const NO_GAP = Math.log(1.02);
/** A gap that differs from the published one by this share of it, or by `NO_GAP`, counts as the same. */
const TOLERANCE = 0.25;

export const RULE = [
  "A gap is the logarithm of candidate over baseline. The band is the published gap, widened on each side by a",
  "quarter of its size and by 2% at least; one of over 2% keeps at least half its size.",
  "Holds: our interval lies within the band, or our estimate does and the interval leaves out zero.",
  "Larger: the interval lies wholly beyond the band. Smaller: wholly short of it.",
  "Reversed: it also lies over 2% on the other side of zero. Undecided: anything else.",
  "Where no gap was published, the band reaches 2% to both sides of zero; the interval has to lie within it, and wholly outside it is larger.",
  "Where only a direction was, it holds if the interval lies on that side of zero and reaches past 2%.",
].join(" ");

export interface Scored {
  readonly verdict: Score;
  readonly why: string;
}

/** Null where only a direction was published. */
export function publishedRatios(published: Published): Interval | null {
  if ("direction" in published) return null;
  if ("from" in published)
    return [Math.min(published.from, published.to), Math.max(published.from, published.to)];
  const ratio = "ratio" in published ? published.ratio : published.candidate / published.baseline;
  return [ratio, ratio];
}

/** As gaps in the direction of `sign`, the lesser first. */
function gapsOf([low, high]: Interval, sign: number): Interval {
  return sign > 0 ? [Math.log(low), Math.log(high)] : [-Math.log(high), -Math.log(low)];
}

const REVERSED: Scored = {
  verdict: "reversed",
  why: "the interval lies over 2% on the other side of zero",
};

function againstDirection([low, high]: Interval): Scored {
  if (high < -NO_GAP) return REVERSED;
  if (high <= NO_GAP) return { verdict: "smaller", why: "the interval allows no gap of over 2% that way" };
  if (low > 0) return { verdict: "holds", why: "the interval lies on the published side of zero" };
  return { verdict: "undecided", why: "the interval allows both a gap that way and none" };
}

/** Sets our ratio and its interval against what was published. */
export function score(published: Published, ratio: number, interval: Interval): Scored {
  const ratios = publishedRatios(published);
  if (ratios === null)
    return againstDirection(
      gapsOf(interval, "direction" in published && published.direction === "higher" ? 1 : -1),
    );

  const sign = ratios[0] * ratios[1] >= 1 ? 1 : -1;
  const [least, most] = gapsOf(ratios, sign);
  const slack = (gap: number): number => Math.max(Math.abs(gap) * TOLERANCE, NO_GAP);
  // A figure within 2% of no gap, or a range that reaches over 2% to both sides of it, has no direction.
  const isGap = most > NO_GAP && least >= -NO_GAP;
  // Or finding no gap at all could confirm one.
  const floor = least > 0 ? least / 2 : Number.NEGATIVE_INFINITY;
  const from = isGap ? Math.max(least - slack(least), floor) : Math.min(least - slack(least), -NO_GAP);
  const to = most + slack(most);
  const [low, high] = gapsOf(interval, sign);
  if (low >= from && high <= to) return { verdict: "holds", why: "the interval lies within the band" };

  if (!isGap) {
    return low > to || high < from
      ? { verdict: "larger", why: "there is a gap where none was published" }
      : { verdict: "undecided", why: "the interval reaches both into the band and out of it" };
  }
  if (low > to) return { verdict: "larger", why: "the interval lies beyond the band" };
  if (high < from)
    return high < -NO_GAP ? REVERSED : { verdict: "smaller", why: "the interval lies short of the band" };
  if (low <= 0) return { verdict: "undecided", why: "the interval allows both the published gap and none" };
  const gap = sign * Math.log(ratio);
  return gap >= from && gap <= to
    ? { verdict: "holds", why: "the gap is there, and its estimate lies within the band" }
    : {
        verdict: "undecided",
        why: `the gap is there, and may be the published one or ${gap < from ? "smaller" : "larger"}`,
      };
}
