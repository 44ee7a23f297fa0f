import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ratesOf } from "./rates.js";
import { sum } from "./reading.js";

const perMs = (amount: number, overMs: number): number => amount / overMs;

describe("rates from running totals", () => {
  it("joins a sample that comes a moment after the start, or before the end, to its neighbour", () => {
    const totals = [
      [1, 50],
      [100, 200],
      [199, 400],
      [200, 500],
    ] as const;
    expect(ratesOf(totals, perMs).flat()).toEqual([0.1, 2, 0.2, 3]);
  });

  it("has no points without samples", () => {
    expect(ratesOf([], perMs)).toEqual([]);
  });

  it("keeps the whole amount under the curve, however the samples fall", () => {
    const steps = fc.array(fc.tuple(fc.nat(100), fc.nat(1000)), { maxLength: 20 });
    const property = fc.property(steps, (rest) => {
      let [timeMs, amount] = [1, 1];
      const totals: [number, number][] = [[timeMs, amount]];
      for (const [stepMs, more] of rest) {
        timeMs += stepMs;
        amount += more;
        totals.push([timeMs, amount]);
      }
      const points = ratesOf(totals, perMs);
      const areas = points.map(
        ([timeS, rate], index) => rate * 1000 * (timeS - (points[index - 1]?.[0] ?? 0)),
      );
      expect(sum(areas)).toBeCloseTo(amount, 5);
      expect(points.at(-1)?.[0]).toBe(timeMs / 1000);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
