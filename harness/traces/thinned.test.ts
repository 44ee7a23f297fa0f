import { describe, expect, it } from "vitest";
import { outageBars, thinned } from "./thinned.js";

const traceOf = (...pairs) => ({ periods: pairs.map(([durationS, rateMbps]) => ({ durationS, rateMbps })) });
const seconds = (...rates) => traceOf(...rates.map((rate) => [1, rate]));
const rate = (period) => period.rateMbps;

describe("thinning", () => {
  it("keeps every period of a trace that fits", () => {
    expect(thinned(traceOf([1, 5], [99, 7]), rate, 2)).toEqual([
      { timeS: 0, mean: 5, lowest: 5, highest: 5 },
      { timeS: 1, mean: 7, lowest: 7, highest: 7 },
    ]);
  });

  it("gives each column its mean and its extremes", () => {
    expect(thinned(seconds(0, 3, 9, 2, 2, 5), rate, 2)).toEqual([
      { timeS: 0, mean: 4, lowest: 0, highest: 9 },
      { timeS: 3, mean: 3, lowest: 2, highest: 5 },
    ]);
  });

  it("does not smear a brief peak over a long period after it", () => {
    const trace = traceOf([1, 50], [1, 50], [1, 50], [1, 50], [96, 2]);
    expect(thinned(trace, rate, 4).at(-1)).toEqual({ timeS: 4, mean: 2, lowest: 2, highest: 2 });
  });
});

describe("outage bars", () => {
  it("cover each run of zeros", () => {
    expect(outageBars(seconds(0, 0, 5, 5, 0), 100)).toEqual([
      { timeS: 0, endS: 2 },
      { timeS: 4, endS: 5 },
    ]);
  });

  it("are a column wide at least, and merge where they touch", () => {
    expect(outageBars(traceOf([10, 5], [1, 0], [1, 5], [1, 0], [87, 5]), 10)).toEqual([
      { timeS: 10, endS: 22 },
    ]);
  });

  it("leave out the gaps between a radio's grants", () => {
    expect(outageBars(traceOf([1, 5], [0.01, 0], [1, 5]), 100)).toEqual([]);
  });
});
