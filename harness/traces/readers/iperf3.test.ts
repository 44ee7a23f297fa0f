import { expect, test } from "vitest";
import { refusalFor, traceOf } from "../read.fixture.js";

test("intervals become periods, less those that iperf3 omitted", () => {
  const sums = [
    { seconds: 1, bits_per_second: 9e9, omitted: true },
    { seconds: 0.5, bits_per_second: 2e8, omitted: false },
    { start: 0.5, end: 2.5, bits_per_second: 5e7 },
  ];
  const trace = traceOf(JSON.stringify({ start: {}, intervals: sums.map((sum) => ({ sum })) }));
  expect(trace.format).toBe("iperf3");
  expect(trace.periods).toEqual([
    { durationS: 0.5, rateMbps: 200 },
    { durationS: 2, rateMbps: 50 },
  ]);
});

test("a failed test is refused with iperf3's own error", () => {
  expect(refusalFor('{"intervals": [], "error": "unable to connect"}')).toContain("unable to connect");
});
