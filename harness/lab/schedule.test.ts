import fc from "fast-check";
import { expect, test } from "vitest";
import type { Period, Trace } from "../traces/trace.js";
import { sum } from "../trial/reading.js";
import { linkOf } from "./link.js";
import { firstOf, offsetOutsideOutages, stretchesFrom } from "./schedule.js";

const traceOf = (periods: Period[]): Trace => ({ format: "csv", reading: "", periods });
const linkWith = (periods: Period[], scale = 1) => ({
  ...linkOf({ link: "1gbit" }),
  trace: traceOf(periods),
  scale,
});
const periodsOf = (...rows: [number, number][]) =>
  rows.map(([durationS, rateMbps]) => ({ durationS, rateMbps }));

const anyRate = fc.constantFrom(0, 0, 0.05, 12, 900);
const anyPeriods = fc
  .array(
    fc.record({
      durationS: fc.constantFrom(0.0004, 0.001, 1 / 30, 0.1, 1 / 3, 1),
      rateMbps: anyRate,
      uplinkMbps: anyRate,
    }),
    { minLength: 1, maxLength: 30 },
  )
  .filter((periods) => periods.some(({ rateMbps }) => rateMbps > 0));

test("a loop lasts as long as its trace and offers the same bytes each way, from any offset", () => {
  fc.assert(
    fc.property(anyPeriods, fc.nat(100_000), (periods, offsetMs) => {
      const loop = stretchesFrom(linkWith(periods, 2), offsetMs);
      const ofTrace = (weight: (period: Period) => number) =>
        sum(periods.map((each) => each.durationS * weight(each)));
      expect(sum(loop.map(({ durationMs }) => durationMs))).toBeCloseTo(
        ofTrace(() => 1000),
        5,
      );
      expect(sum(loop.map(({ durationMs, rateBps }) => (durationMs * rateBps) / 8000))).toBeCloseTo(
        ofTrace(({ rateMbps }) => 250_000 * rateMbps),
        0,
      );
      expect(sum(loop.map(({ durationMs, uplinkBps = 0 }) => (durationMs * uplinkBps) / 8000))).toBeCloseTo(
        ofTrace(({ uplinkMbps = 0 }) => 250_000 * uplinkMbps),
        0,
      );
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a drawn offset is never inside an outage", () => {
  fc.assert(
    fc.property(anyPeriods, fc.nat(9999), (periods, draw) => {
      // Any other trace is refused before a run.
      fc.pre(periods.some(({ rateMbps, uplinkMbps }) => rateMbps > 0 && uplinkMbps !== 0));
      // A nanosecond on, since a boundary is a sum of fractions.
      let leftMs = offsetOutsideOutages(traceOf(periods), draw / 10_000) + 1e-6;
      const met = periods.find(({ durationS }) => {
        leftMs -= durationS * 1000;
        return leftMs < 0;
      });
      expect(met?.rateMbps).toBeGreaterThan(0);
      expect(met?.uplinkMbps).not.toBe(0);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("draws spread evenly over the time outside outages", () => {
  const trace = traceOf(periodsOf([2, 0], [1, 5], [4, 0], [3, 900]));
  expect([0, 0.125, 0.25, 0.75].map((draw) => offsetOutsideOutages(trace, draw))).toEqual([
    2000, 2500, 7000, 9000,
  ]);
});

test("a loop starts at its offset, joins short steps and leaves a long outage whole", () => {
  const loop = stretchesFrom(linkWith(periodsOf([1, 10], [0.025, 100], [0.025, 300], [2, 0])), 400);
  expect(loop.map(({ durationMs, rateBps }) => [durationMs, rateBps])).toEqual([
    [600, 10e6],
    [50, 200e6],
    [2000, 0],
    [400, 10e6],
  ]);
  expect(firstOf(loop, 3150).map(({ durationMs }) => durationMs)).toEqual([600, 50, 2000, 400, 100]);
});
