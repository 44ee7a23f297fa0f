import { expect, it } from "vitest";
import type { Comparison, Interval } from "../../stats/summary.js";
import { forestScale } from "./forest.js";

const ratio = (value: number, ci95: Interval | null = null): Comparison =>
  ({ ratio: value, ci95 }) as Comparison;

it("puts a half and a double equally far from no change", () => {
  const { place } = forestScale([ratio(0.5), ratio(2)], 0.02);
  expect(place(1)).toBeCloseTo(50);
  expect(place(0.5) + place(2)).toBeCloseTo(100);
});

it("runs a vague interval to the edge rather than squeeze the estimates", () => {
  const { place } = forestScale([ratio(0.5, [1e-6, 1e6])], 0.02);
  expect([place(1e-6), place(1e6)]).toEqual([0, 100]);
  expect(place(1) - place(0.5)).toBeGreaterThan(10);
});

it("measures differences from zero, without a band", () => {
  const scale = forestScale([{ difference: 10, ci95: [5, 20] } as unknown as Comparison], 0.02);
  expect(scale).toMatchObject({ same: 0, band: undefined });
  expect(scale.place(10)).toBeCloseTo((scale.place(0) + scale.place(20)) / 2);
});
