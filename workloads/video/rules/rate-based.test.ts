import fc from "fast-check";
import { expect, test } from "vitest";
import { rateBased } from "./rate-based.js";
import { LADDER, situation } from "./situation.fixture.js";

test.each([
  ["starts at the lowest rung", [], 0],
  ["takes 80 at 100 Mbit/s", [100, 100], 2],
  ["takes 40 at 50 Mbit/s", [50], 1],
  ["takes the lowest rung when none is below", [10], 0],
  ["takes 40 for 40 and 400, whose harmonic mean is 72.7", [40, 400], 1],
  ["forgets the sixth chunk back", [1, 300, 300, 300, 300, 300], 5],
  ["remembers the fifth chunk back", [1, 300, 300, 300, 300], 0],
  ["takes the lowest rung after a throughput of zero", [0, 300], 0],
])("%s", (_, throughputs, rung) => expect(rateBased(situation({ throughputs }))).toBe(rung));

test("a rung that equals the mean is not below it", () => {
  for (let chunks = 1; chunks <= 20; chunks++) {
    const pick = (mbps) =>
      rateBased(situation({ throughputs: Array(chunks).fill(mbps), params: { historyChunks: chunks } }));
    expect(LADDER.map(pick)).toEqual([0, 0, 1, 2, 3, 4]);
  }
});

test("picks between what the slowest and the fastest chunk alone would give", () => {
  const alone = (mbps) => LADDER.slice(1).filter((rung) => rung < mbps).length;
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 1, maxLength: 5 }), (throughputs) => {
      const rung = rateBased(situation({ throughputs }));
      expect(rung).toBeGreaterThanOrEqual(alone(Math.min(...throughputs)));
      expect(rung).toBeLessThanOrEqual(alone(Math.max(...throughputs)));
    }),
    { seed: 1, numRuns: 500 },
  );
});
