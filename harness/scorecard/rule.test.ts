import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { publishedRatios, score } from "./rule.js";

const verdict = (published, low, ratio, high) => score(published, ratio, [low, high]).verdict;

// A halving is a gap of ln 2, so its band runs from 2^-1.25 = 0.420 to 2^-0.75 = 0.595.
describe("against a published halving", () => {
  it.each([
    ["holds", 0.43, 0.5, 0.59],
    ["holds", 0.3, 0.55, 0.99],
    ["smaller", 0.6, 0.7, 0.8],
    ["smaller", 0.99, 1, 1.01],
    ["smaller", 1.01, 1.2, 1.4],
    ["larger", 0.3, 0.35, 0.41],
    ["reversed", 1.03, 1.2, 1.4],
    ["undecided", 0.59, 0.7, 0.8],
    ["undecided", 0.3, 0.35, 0.43],
    ["undecided", 0.3, 0.55, 1.01],
  ])("it is %s for %s, %s, %s", (expected, low, ratio, high) => {
    expect(verdict({ baseline: 800, candidate: 400 }, low, ratio, high)).toBe(expected);
  });
});

it.each([
  ["holds", 0.99, 1, 1.02],
  ["larger", 1.03, 1.04, 1.05],
  ["larger", 0.9, 0.95, 0.97],
  ["undecided", 1.005, 1.02, 1.1],
])("against a published +0.3%%, which is no gap, it is %s for %s, %s, %s", (expected, low, ratio, high) => {
  expect(verdict({ ratio: 1.003 }, low, ratio, high)).toBe(expected);
});

it.each([
  ["holds", 0.94, 1, 1.06],
  ["larger", 0.7, 0.8, 0.92],
  ["larger", 1.08, 1.2, 1.3],
  ["undecided", 0.8, 0.96, 0.99],
])("against a change within 5%% either way it is %s for %s, %s, %s", (expected, low, ratio, high) => {
  expect(verdict({ from: 0.95, to: 1.05 }, low, ratio, high)).toBe(expected);
});

it.each([
  ["holds", 1.01, 1.1, 1.2],
  ["smaller", 0.99, 1, 1.01],
  ["reversed", 0.8, 0.9, 0.97],
  ["undecided", 0.9, 1.1, 1.3],
])("against a direction alone it is %s for %s, %s, %s", (expected, low, ratio, high) => {
  expect(verdict({ direction: "higher" }, low, ratio, high)).toBe(expected);
  expect(verdict({ direction: "lower" }, 1 / high, 1 / ratio, 1 / low)).toBe(expected);
});

it("does not let an exact nothing confirm a published loss of 0.2% to 6.5%", () => {
  expect(verdict({ from: 0.935, to: 0.998 }, 1, 1, 1)).toBe("smaller");
});

it("does not call a gap of under 2% larger than none", () => {
  expect(verdict({ ratio: 1.011 }, 0.982, 0.984, 0.987)).toBe("holds");
  expect(verdict({ ratio: 1.011 }, 0.979, 0.984, 0.989)).toBe("undecided");
});

it("reads a range in either order", () => {
  expect(publishedRatios({ from: 0.998, to: 0.935 })).toEqual([0.935, 0.998]);
});

describe("for any figures", () => {
  const gap = fc.integer({ min: -2000, max: 2000 }).map((thousandths) => thousandths / 1000 + 1e-5);
  const half = fc.integer({ min: 0, max: 500 }).map((thousandths) => thousandths / 1000);
  const of = (published, ours, width) =>
    verdict({ ratio: Math.exp(published) }, ...[ours - width, ours, ours + width].map(Math.exp));

  it("swapping baseline and candidate changes no verdict", () => {
    const holds = (published, ours, width) => of(published, ours, width) === of(-published, -ours, width);
    fc.assert(fc.property(gap, gap, half, holds), { seed: 1, numRuns: 2000 });
  });

  it("an interval that covers the published figure never contradicts it", () => {
    const holds = (published, width, share) =>
      ["holds", "undecided"].includes(of(published, published + width * share, width));
    const share = fc.integer({ min: -99, max: 99 }).map((percent) => percent / 100);
    fc.assert(fc.property(gap, half, share, holds), { seed: 2, numRuns: 2000 });
  });
});
