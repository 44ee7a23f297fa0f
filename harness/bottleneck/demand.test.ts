import fc from "fast-check";
import { expect, test } from "vitest";
import { coveredMs, timesOf } from "./demand.js";

test("the time covered is that of the milliseconds that lie in any stretch", () => {
  const stretch = fc
    .tuple(fc.integer({ min: -5, max: 60 }), fc.nat(20))
    .map(([from, length]) => [from, from + length]);
  fc.assert(
    fc.property(fc.array(stretch), (stretches) => {
      const covered = Array.from({ length: 50 }, (_, ms) =>
        stretches.some(([from, to]) => from <= ms && ms < to),
      );
      expect(coveredMs(stretches, 50)).toBe(covered.filter(Boolean).length);
    }),
    { seed: 6 },
  );
});

test("a request that waits while another receives costs no time", () => {
  const requests = [
    { startMs: 10, firstByteMs: 30, endMs: 60 },
    { startMs: 40, firstByteMs: 70, endMs: 80 },
  ];
  expect(timesOf(requests, 100)).toEqual({ idleMs: 10 + 20, waitedMs: 20 + 10 });
});
