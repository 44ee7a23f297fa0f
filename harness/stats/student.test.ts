import { expect, it } from "vitest";
import { criticalT, intervalOf, meanOf, pValue, welch } from "./student.js";

// Expected values are SciPy 1.17's: t.ppf, ttest_1samp and ttest_ind(equal_var=False).

it.each([
  [0.05, 2, 4.30265273],
  [0.05, 4, 2.77644511],
  [0.02, 4, 3.74694739],
  [0.05, 999, 1.96234146],
  [0.05, 2.5, 3.57465484],
])("finds the critical t for alpha %f and %f degrees of freedom", (alpha, degrees, t) => {
  expect(criticalT(alpha, degrees)).toBeCloseTo(t, 7);
});

it("gives a mean's interval and p-value", () => {
  const mean = meanOf([2, 4, 4, 5, 7]);
  expect(intervalOf(mean, 0.05)).toEqual([expect.closeTo(2.14440533, 7), expect.closeTo(6.65559467, 7)]);
  expect(pValue(mean, 3)).toBeCloseTo(0.1599348, 7);
});

it("gives Welch's interval for samples of unlike size and spread", () => {
  const mean = welch(meanOf([938, 921, 945, 930, 941]), meanOf([880, 905, 850, 915, 870, 895, 860]));
  expect(mean.degreesOfFreedom).toBeCloseTo(8.35348283, 7);
  expect(intervalOf(mean, 0.05)).toEqual([expect.closeTo(-75.7796334, 6), expect.closeTo(-29.9346524, 6)]);
  expect(pValue(mean, 0)).toBeCloseTo(0.000649139, 9);
});

it("gives a point for values that are all equal", () => {
  const mean = meanOf([0.1, 0.1, 0.1]);
  expect(intervalOf(mean, 0.05)).toEqual([0.1, 0.1]);
  expect([pValue(mean, 0.1), pValue(mean, 0)]).toEqual([1, 0]);
  expect(intervalOf(welch(mean, mean), 0.05)).toEqual([0, 0]);
});
