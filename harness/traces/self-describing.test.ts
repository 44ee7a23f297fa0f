import { describe, expect, it } from "vitest";
import { readTrace } from "./read.js";
import { selfDescribing } from "./self-describing.js";
import { isSyntheticFile, syntheticFile } from "./synth/generate.js";

function stored(text, options) {
  const bytes = Buffer.from(text);
  return selfDescribing(bytes, readTrace(bytes, "walk", options), "walk");
}
const periodsOf = (text, options) => readTrace(stored(text, options), "stored").periods;

describe("a self-describing file", () => {
  it("is the original where that needs no flag", () => {
    expect(stored("0 5\n1 7\n", { unit: "mbit" }).toString()).toBe("0 5\n1 7\n");
  });

  it("remembers a format, and uneven periods to the last", () => {
    expect(periodsOf("0 9\n1 5\n2 6\n7.5 7\n", { format: "pensieve" })).toEqual([
      { durationS: 1, rateMbps: 5 },
      { durationS: 1, rateMbps: 6 },
      { durationS: 5.5, rateMbps: 7 },
    ]);
  });

  it("remembers a unit, with the RTT and uplink", () => {
    expect(periodsOf("time,rate,rtt_ms,uplink\n0,5000,20,500\n2,0,30,250\n", { unit: "kbit" })).toEqual([
      { durationS: 2, rateMbps: 5, rttMs: 20, uplinkMbps: 0.5 },
      { durationS: 2, rateMbps: 0, rttMs: 30, uplinkMbps: 0.25 },
    ]);
  });

  it("holds rates so small that they are written with an exponent", () => {
    expect(periodsOf("0 0.5\n1 2000000\n", { unit: "bit" }).map(({ rateMbps }) => rateMbps)).toEqual([
      5e-7, 2,
    ]);
  });

  it("stays synthetic", () => {
    const text = syntheticFile({ kind: "4g-driving", seed: 1, durationS: 5 });
    expect(isSyntheticFile(stored(text, { unit: "kbit" }))).toBe(true);
  });
});
