import { expect, test } from "vitest";
import { describeTrace, durationS, meanMbps, percentileMbps } from "./describe.js";
import type { Trace } from "./trace.js";

function traceOf(...steps: [durationS: number, rateMbps: number][]): Trace {
  return {
    format: "csv",
    reading: "",
    periods: steps.map(([durationS, rateMbps]) => ({ durationS, rateMbps })),
  };
}

test("the mean and percentiles weigh a rate by how long it lasts", () => {
  const trace = traceOf([1, 100], [8, 10], [1, 20]);
  expect(meanMbps(trace)).toBe(20);
  const fractions = [0, 0.5, 0.8, 0.81, 0.9, 0.91, 1];
  expect(fractions.map((fraction) => percentileMbps(trace, fraction))).toEqual([
    10, 10, 10, 20, 20, 100, 100,
  ]);
});

test("three tenths of a second add up to 0.3 s", () => {
  expect(durationS(traceOf([0.1, 1], [0.1, 1], [0.1, 1]))).toBe(0.3);
});

test("neighbouring zeros are one outage, and a silence under 100 ms is none", () => {
  const trace = traceOf([1, 0], [2, 0], [1, 5], [0.08, 0], [1, 5], [0.1, 0]);
  expect(describeTrace(trace).outages).toEqual({ count: 2, totalS: 3.1, longestS: 3 });
});

test("RTT and uplink are described only where the trace has them", () => {
  const periods = [
    { durationS: 3, rateMbps: 1, rttMs: 20, uplinkMbps: 2 },
    { durationS: 1, rateMbps: 1, rttMs: 60, uplinkMbps: 6 },
  ];
  expect(describeTrace({ ...traceOf(), periods })).toMatchObject({ meanRttMs: 30, meanUplinkMbps: 3 });
  expect(describeTrace(traceOf([1, 1]))).not.toHaveProperty("meanRttMs");
});
