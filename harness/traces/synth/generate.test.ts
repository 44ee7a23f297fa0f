import { describe, expect, it } from "vitest";
import { TRACE_KINDS } from "../built-in.js";
import { FIGURES } from "./figures.js";
import { isSyntheticFile, synthesise, syntheticFile } from "./generate.js";
import { measured } from "./measured.fixture.js";

describe.each(TRACE_KINDS)("a long synthetic trace of %s", (kind) => {
  it("meets each published figure", () => {
    const got = measured(synthesise({ kind, seed: 1, durationS: 500_000 }));
    const published = FIGURES[kind];
    const error = (name) => Math.abs(got[name] / published[name] - 1);
    for (const name of ["p10Mbps", "p50Mbps", "p90Mbps"]) expect(error(name), name).toBeLessThan(0.05);
    expect(error("meanMbps")).toBeLessThan(0.02);
    expect(error("zeroShare")).toBeLessThan(0.1);
    expect(got.peakMbps).toBe(published.peakMbps);
    expect(Math.abs(got.lag1Correlation - published.lag1Correlation)).toBeLessThan(0.005);
    expect(got.longestOutageS).toBeGreaterThanOrEqual(35);
    expect(got.longestOutageS).toBeLessThanOrEqual(40);
  });
});

describe("a synthetic trace", () => {
  const recipe = { kind: "5g-walking", seed: 7, durationS: 300 };

  it("follows from its seed", () => {
    expect(synthesise(recipe)).toEqual(synthesise(recipe));
    expect(synthesise({ ...recipe, seed: 8 })).not.toEqual(synthesise(recipe));
  });

  it("has the length asked for, and starts with every shorter one", () => {
    const whole = synthesise(recipe);
    for (let durationS = 1; durationS <= 300; durationS++)
      expect(synthesise({ ...recipe, durationS })).toEqual(whole.slice(0, durationS));
    expect(whole).toHaveLength(300);
  });

  it("never starts in an outage, so that even the shortest has a rate", () => {
    for (let seed = 0; seed < 500; seed++)
      expect(synthesise({ ...recipe, seed, durationS: 1 })[0]).toBeGreaterThan(0);
  });

  it("is known as synthetic by its file's content", () => {
    expect(isSyntheticFile(Buffer.from(syntheticFile(recipe)))).toBe(true);
    expect(isSyntheticFile(Buffer.from("time_s,rate_mbps\n0,1\n"))).toBe(false);
  });
});
