import fc from "fast-check";
import { expect, test } from "vitest";
import { bufferBased } from "./buffer-based.js";
import { LADDER, situation } from "./situation.fixture.js";

const after = (rung, bufferS, rest = {}) =>
  bufferBased(situation({ bufferS, rung, throughputs: [1], ...rest }));

// The map is 20 + 18 * (bufferS - 5) Mbit/s.
test.each([
  ["drops to the lowest rung in the reservoir", 5, 5, 0],
  ["takes the top rung past the cushion", 0, 15, 5],
  ["stays at 80 while the map, at 110, is below 120", 2, 10, 2],
  ["stays at 80 while the map, at 47, is above 40", 2, 6.5, 2],
  ["climbs to 120 when the map is at 128", 2, 11, 3],
  ["climbs several rungs to 160 when the map is at 182", 0, 14, 4],
  ["falls to 40, the rung above the map at 38", 2, 6, 1],
  ["falls from 200 to 120 when the map is at 110", 5, 10, 3],
])("%s", (_, previous, bufferS, rung) => expect(after(previous, bufferS)).toBe(rung));

test("starts from the lowest rung", () => expect(bufferBased(situation({ bufferS: 6 }))).toBe(0));
test("copes with one rung", () => expect(after(0, 10, { ladder: [8] })).toBe(0));
test("copes with no cushion", () => expect(after(0, 5.1, { params: { cushionS: 0 } })).toBe(5));

test("never picks lower for more buffer, and keeps its pick while the buffer holds", () => {
  const seconds = fc.nat(2000).map((hundredths) => hundredths / 100);
  fc.assert(
    fc.property(fc.nat(5), seconds, seconds, (previous, bufferS, moreS) => {
      const rung = after(previous, bufferS);
      expect(LADDER[rung]).toBeDefined();
      expect(after(previous, bufferS + moreS)).toBeGreaterThanOrEqual(rung);
      expect(after(rung, bufferS)).toBe(rung);
    }),
    { seed: 1, numRuns: 500 },
  );
});
