import { expect, it } from "vitest";
import { findOutliers } from "./outliers.js";
import { diceOf } from "./synthetic-run.fixture.js";

const quiet = (count: number): number[] => Array.from({ length: count }, (_, i) => 0.01 * Math.sin(i));

it("finds a value far from the rest, on either side", () => {
  expect(findOutliers([0.01, -0.01, 0.7, 0, 0.02], 0.05)).toEqual([2]);
  expect(findOutliers([-0.7, 0.01, -0.01, 0], 0.05)).toEqual([0]);
});

it("finds two that would hide each other", () => {
  expect(findOutliers([0.7, ...quiet(8), 0.71], 0.05)).toEqual([0, 9]);
});

it("passes over a small deviation from values that agree exactly", () => {
  expect(findOutliers([0, 0, 0, 0, 0.04], 0.05)).toEqual([]);
});

it("passes over an outlier that many rounds have drowned", () => {
  expect(findOutliers([0.7, ...quiet(999)], 0.05)).toEqual([]);
});

it.each([3, 4, 5, 10, 30])("flags at most 2 in 100 samples of %i normal values", (count) => {
  const dice = diceOf(count);
  const samples = Array.from({ length: 4000 }, () => Array.from({ length: count }, dice.normal));
  expect(samples.filter((values) => findOutliers(values, 0).length > 0).length).toBeLessThanOrEqual(80);
});
