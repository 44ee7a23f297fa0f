import { expect, it } from "vitest";
import type { Trial } from "../results/trial.js";
import type { Metric } from "../study/metric.js";
import { typicalRound } from "./typical-round.js";

const metric: Metric = { name: "value", title: "value", unit: "ms", help: "" };

function side(...values: (number | undefined)[]): Trial[] {
  return values.map(
    (value, index) => ({ round: index + 1, metrics: value === undefined ? {} : { value } }) as Trial,
  );
}

const rounds = (trials: readonly Trial[]): number[] => trials.map(({ round }) => round);

it("picks the round with the median ratio, not the median of either side", () => {
  expect(rounds(typicalRound([side(10, 20, 30), side(20, 60, 30)], metric))).toEqual([1, 1]);
});

it("ranks by difference where the metric can be zero", () => {
  const sides = [side(0, 0, 0), side(9, 1, 5)];
  expect(rounds(typicalRound(sides, { ...metric, canBeZero: true }))).toEqual([3, 3]);
});

it("passes over rounds that one side did not measure", () => {
  expect(rounds(typicalRound([side(1, 1), side(undefined, 2)], metric))).toEqual([2, 2]);
  expect(typicalRound([side(1), []], metric)).toEqual([]);
});

it("picks the median value of a single side", () => {
  expect(rounds(typicalRound([side(7, 9, 1)], metric))).toEqual([1]);
});
