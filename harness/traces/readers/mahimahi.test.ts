import fc from "fast-check";
import { expect, test } from "vitest";
import { durationS, meanMbps } from "../describe.js";
import { refusalFor, stepsOf, traceOf } from "../read.fixture.js";

test("one chance each millisecond is 12 Mbit/s", () => {
  expect(traceOf("1\n")).toMatchObject({ format: "mahimahi", periods: [{ durationS: 0.001, rateMbps: 12 }] });
});

test("chances are counted in bins of 20 ms, and a silence is one period", () => {
  expect(stepsOf("0\n20\n1001\n1010\n").flat()).toEqual([0.02, 1.2, 0.98, 0, 0.01, 2.4]);
});

test("binning keeps the length and every byte", () => {
  const gaps = fc.array(fc.nat(70), { minLength: 1, maxLength: 60 });
  fc.assert(
    fc.property(gaps, (gapsMs) => {
      let lastMs = 1;
      const times = gapsMs.map((gapMs) => {
        lastMs += gapMs;
        return lastMs;
      });
      const trace = traceOf(times.join("\n"));
      expect(durationS(trace)).toBe(lastMs / 1000);
      expect(meanMbps(trace) * lastMs * 1000).toBeCloseTo(times.length * 12_000, 3);
    }),
    { seed: 1 },
  );
});

test.each([
  ["50\n40\n", 'line 2: the time "40" runs backwards'],
  ["1.5\n2.5\n", 'line 1: "1.5" is not a whole number'],
  ["0\n0\n", "has no length"],
  ["rate_mbps\n10\n20\n", "no column is named as the time"],
])("%j is refused with %j", (text, message) => {
  expect(refusalFor(text)).toContain(message);
});

test("a unit is refused, since there are no rates", () => {
  expect(refusalFor("1\n2\n", { unit: "mbit" })).toContain("--trace-unit does not apply");
});
