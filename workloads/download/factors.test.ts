import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { sum } from "../../harness/trial/reading.js";
import { partSizes } from "./factors.js";

describe("a download's parts", () => {
  it("are whole bytes that add up to the size and differ by one at most", () => {
    const size = fc.integer({ min: 1, max: 10 * 2 ** 30 });
    const property = fc.property(size, fc.integer({ min: 1, max: 32 }), (bytes, count) => {
      const parts = partSizes({ size: `${bytes}B`, parallel: String(count) });
      expect(parts.filter(Number.isInteger)).toHaveLength(count);
      expect(sum(parts)).toBe(bytes);
      expect(Math.max(...parts) - Math.min(...parts)).toBeLessThanOrEqual(1);
    });
    fc.assert(property, { seed: 1 });
  });
});
