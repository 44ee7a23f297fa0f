import { expect, it } from "vitest";
import { diceOf } from "../stats/synthetic-run.fixture.js";
import { estimate } from "./estimate.js";

const unitsOf = (baselines, candidates) =>
  baselines.map((baseline, index) => ({ baseline, candidate: candidates[index] }));
/** Student's t at 97.5% with two degrees of freedom. */
const T_2 = 4.302653;

it("divides arithmetic means, and takes its interval from the pairs", () => {
  const got = estimate(unitsOf([100, 100, 100], [40, 50, 60]), "ratio of means", 0.05);
  // The candidate's shares of its mean are 0.8, 1 and 1.2.
  const half = (T_2 * 0.2) / Math.sqrt(3);
  expect(got).toMatchObject({ ratio: 0.5, baselineMean: 100, candidateMean: 50 });
  expect(got.ci95[0]).toBeCloseTo(0.5 * Math.exp(-half), 5);
  expect(got.ci95[1]).toBeCloseTo(0.5 * Math.exp(half), 5);
});

it("lets drift that both sides share cancel", () => {
  const { ci95 } = estimate(unitsOf([100, 200, 400], [50, 100, 200]), "ratio of means", 0.05);
  for (const end of ci95) expect(end).toBeCloseTo(0.5, 10);
});

it("averages a halving and a doubling to 1.25 as a mean of ratios", () => {
  expect(estimate(unitsOf([10, 1000], [5, 2000]), "mean of ratios", 0.05)).toMatchObject({
    ratio: 1.25,
    ci95: null,
  });
});

// The ranks are those of the sign test's tables.
it.each([
  [5, null],
  [6, [1, 6]],
  [9, [2, 8]],
  [20, [6, 15]],
  [100, [40, 61]],
  [2000, [956, 1045]],
])("bounds the median of %i ratios by the ranks %j", (count, ranks) => {
  const ranked = Array.from({ length: count }, (_, index) => count - index);
  const got = estimate(
    unitsOf(
      ranked.map(() => 1),
      ranked,
    ),
    "median of ratios",
    0.05,
  );
  expect(got).toMatchObject({ ratio: (count + 1) / 2, ci95: ranks });
});

it("gives no ratio without units, or of zeros", () => {
  expect(estimate([], "ratio of means", 0.05)).toBeUndefined();
  expect(estimate(unitsOf([0, 0, 0], [1, 2, 3]), "ratio of means", 0.05)).toBeUndefined();
  expect(estimate(unitsOf([0, 1, 1], [1, 2, 3]), "mean of ratios", 0.05)).toBeUndefined();
});

it.each([3, 5, 20])(
  "covers the true ratio of means in about 19 of 20 synthetic studies of %i rounds",
  (rounds) => {
    const dice = diceOf(rounds);
    const covered = Array.from({ length: 2000 }, () => {
      const units = Array.from({ length: rounds }, () => {
        const drift = 1 + 0.1 * dice.normal();
        return {
          baseline: 900 * drift * (1 + 0.03 * dice.normal()),
          candidate: 450 * drift * (1 + 0.12 * dice.normal()),
        };
      });
      const [low, high] = estimate(units, "ratio of means", 0.05).ci95;
      return low <= 0.5 && high >= 0.5;
    }).filter(Boolean);
    expect(covered.length / 2000).toBeGreaterThan(0.935);
    expect(covered.length / 2000).toBeLessThan(0.965);
  },
);
