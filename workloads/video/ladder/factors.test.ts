import fc from "fast-check";
import { expect, it } from "vitest";
import { ladderFactor, resolutionFactor } from "./factors.js";

it.each([
  "0.5+20+40mbit",
  "40mbit,20mbit,500kbit",
  "0.5/20/40 Mbit/s",
  "500kbit 20 Mbps 40 Mbit/s",
  "0.5; 20; 40Mbps",
])("reads %s as one ladder", (text) => expect(ladderFactor.parse(text)).toEqual([0.5e6, 20e6, 40e6]));

it.each([
  ["20+40", /ambiguous/],
  ["20++40mbit", /empty rung/],
  ["20+20mbit", /20 Mbit\/s twice/],
  ["100kbit", /rungs go from 200kbit to 800mbit/],
  ["0+20mbit", /zero/],
])("refuses the ladder %s", (text, cause) => expect(() => ladderFactor.parse(text)).toThrow(cause));

it("reads any ladder back from its canonical form", () => {
  const ladders = fc.uniqueArray(fc.integer({ min: 200e3, max: 800e6 }), { minLength: 1, maxLength: 16 });
  fc.assert(
    fc.property(ladders, (rungs) => {
      expect(ladderFactor.parse(ladderFactor.canonical(rungs))).toEqual(rungs.toSorted((a, b) => a - b));
    }),
    { seed: 1 },
  );
});

it.each(["3840x2160", "3840 × 2160", "4K", "2160p"])("reads %s as 4K", (text) => {
  expect(resolutionFactor.parse(text)).toEqual([3840, 2160]);
});
