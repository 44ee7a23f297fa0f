import fc from "fast-check";
import { expect, test } from "vitest";
import { sum } from "../trial/reading.js";
import { type FlowProgress, fairnessMetrics, readFairness, sharesOverTime } from "./shares.js";

const START_MS = 1_700_000_000_000;
const window = { startMs: START_MS, durationMs: 4000 };
const SEEDED = { seed: 1, numRuns: 200 };

/** A flow that delivers these bytes in one second after another. */
function flow(isRival: boolean, ...bytesEachSecond: number[]): FlowProgress {
  return {
    isRival,
    arrivals: bytesEachSecond.map((_, second) => [
      START_MS + 1000 * (second + 1),
      sum(bytesEachSecond.slice(0, second + 1)),
    ]),
  };
}

const steady = (isRival: boolean, bytes: number): FlowProgress => flow(isRival, bytes, bytes, bytes, bytes);

test("flows of 3, 1 and 2 MB/s have an index of 36/42, and the first two have two thirds", () => {
  const values = readFairness([steady(false, 3e6), steady(false, 1e6), steady(true, 2e6)], window);
  expect(values).toEqual({
    jainIndex: expect.closeTo(36 / 42),
    sharePercent: expect.closeTo(200 / 3),
    fairSharePercent: expect.closeTo(200 / 3),
    rivalMbps: 16,
  });
  expect(Object.keys(values)).toEqual(fairnessMetrics.map(({ name }) => name));
});

test("a starved rival counts as a flow", () => {
  expect(readFairness([steady(false, 1e6), { isRival: true, arrivals: [] }], window)).toEqual({
    jainIndex: 0.5,
    sharePercent: 100,
    fairSharePercent: 50,
    rivalMbps: 0,
  });
});

test("what came before the window or after it does not count", () => {
  const flows = [flow(false, 1e6, 1e6, 1e6, 1e6), flow(true, 8e6, 2e6, 2e6, 4e6)];
  // The rival has half of its second second, all of its third and half of its fourth: 5 MB against 2.
  expect(readFairness(flows, { startMs: START_MS + 1500, durationMs: 2000 })).toMatchObject({
    rivalMbps: 20,
    sharePercent: expect.closeTo(200 / 7),
  });
});

test("a flow that had nothing when last sampled before the window keeps all its bytes", () => {
  const early = steady(false, 1e6);
  const flows = [
    { ...early, arrivals: [[START_MS - 500, 0] as const, ...early.arrivals] },
    steady(true, 1e6),
  ];
  expect(readFairness(flows, window)).toMatchObject({ sharePercent: 50, jainIndex: 1 });
});

test("what has no meaning is absent, with the reason", () => {
  const noRivals = { absent: "there were no rivals" };
  expect(readFairness([steady(false, 1)], window)).toEqual({
    jainIndex: { absent: "one flow alone shares with nobody" },
    sharePercent: noRivals,
    fairSharePercent: noRivals,
    rivalMbps: noRivals,
  });
  expect(readFairness([steady(false, 1), steady(false, 1)], window).jainIndex).toBe(1);
  expect(readFairness([steady(false, 0), steady(true, 0)], window)).toMatchObject({
    jainIndex: { absent: "no flow delivered anything" },
    sharePercent: { absent: "no flow delivered anything" },
  });
});

test("the chart shows a rival that takes over", () => {
  const series = sharesOverTime([flow(false, 3, 3, 1, 1), flow(true, 1, 1, 3, 3)], window);
  expect(series.map(({ line, points }) => `${line}: ${points.join(" ")}`)).toEqual([
    "measured flows: 2,75 4,25",
    "fair share: 2,50 4,50",
    "flow 1: 2,75 4,25",
    "rival 1: 2,25 4,75",
  ]);
});

test("both sides are among a chart's first lines, and one flow alone has no chart", () => {
  const flows = [false, false, false, true, true].map((isRival) => steady(isRival, 1));
  const lines = sharesOverTime(flows, window).map(({ line }) => line);
  expect(lines.slice(2)).toEqual(["flow 1", "rival 1", "flow 2", "rival 2", "flow 3"]);
  expect(sharesOverTime(flows.slice(0, 1), window)).toEqual([]);
});

const side = (isRival: boolean): fc.Arbitrary<FlowProgress[]> =>
  fc.array(
    fc.array(fc.nat(1e9), { maxLength: 6 }).map((bytes) => flow(isRival, 1, ...bytes)),
    { minLength: 1, maxLength: 4 },
  );
const contest = fc.tuple(side(false), side(true)).map((sides) => sides.flat());

test("the index lies between 1/n and 1, and swapping the sides keeps it and mirrors the share", () => {
  fc.assert(
    fc.property(contest, (flows) => {
      const { jainIndex, sharePercent } = readFairness(flows, window);
      expect(jainIndex).toBeGreaterThanOrEqual(1 / flows.length - 1e-12);
      expect(jainIndex).toBeLessThanOrEqual(1 + 1e-12);
      const swapped = flows.map((each) => ({ ...each, isRival: !each.isRival })).reverse();
      expect(readFairness(swapped, window)).toMatchObject({
        jainIndex: expect.closeTo(Number(jainIndex), 9),
        sharePercent: expect.closeTo(100 - Number(sharePercent), 9),
      });
    }),
    SEEDED,
  );
});

test("k equal flows against n rivals get k/(k+n), with an index of 1", () => {
  const count = fc.integer({ min: 1, max: 32 });
  fc.assert(
    fc.property(count, count, fc.integer({ min: 1, max: 1e9 }), (k, n, bytes) => {
      const flows = Array.from({ length: k + n }, (_, index) => steady(index >= k, bytes));
      const fair = expect.closeTo((100 * k) / (k + n), 9);
      expect(readFairness(flows, window)).toMatchObject({
        jainIndex: expect.closeTo(1, 9),
        sharePercent: fair,
        fairSharePercent: fair,
      });
    }),
    SEEDED,
  );
});

test("at every step the flows' shares add up to 100%", () => {
  fc.assert(
    fc.property(contest, (flows) => {
      const lines = sharesOverTime(flows, window).filter(({ title }) => title === "share of each flow");
      expect(lines).toHaveLength(flows.length);
      expect(lines[0]?.points.length).toBeGreaterThan(0);
      for (const step of lines[0]?.points.keys() ?? [])
        expect(sum(lines.map(({ points }) => points[step]?.[1] ?? Number.NaN))).toBeCloseTo(100, 6);
    }),
    SEEDED,
  );
});
