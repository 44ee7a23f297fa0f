import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { Trial } from "../results/trial.js";
import { cellKey } from "../study/plan.js";
import { planStudy } from "../study/planning.js";
import { roundOf } from "../study/rounds.js";
import { testSchema, testStudy } from "../study/schema.fixture.js";
import type { Study } from "../study/study.js";
import { nextBlock, pendingTrials, progressOf } from "./next-block.js";
import { runOf, type SyntheticLab } from "./synthetic-run.fixture.js";

const idsOf = (trials: readonly { id: string }[]): string[] => trials.map(({ id }) => id);
const lastRound = (trials: readonly Trial[], link = "1gbit"): number =>
  Math.max(...trials.filter(({ factors }) => factors.link === link).map(({ round }) => round));

describe("a study of fixed rounds", () => {
  const study = testStudy({ link: ["200mbit", "1gbit"] }, { rounds: 3 });
  const plan = planStudy(study, testSchema);
  const { trials } = runOf(study, () => null);

  it("runs each round in its shuffled order, and no failed trial twice", () => {
    expect(idsOf(trials)).toEqual(idsOf([1, 2, 3].flatMap((round) => roundOf(plan, study.seed, round))));
  });

  it("completes a round before it starts the next", () => {
    expect(idsOf(nextBlock(study, plan, testSchema, trials.slice(0, 5)))).toEqual(idsOf(trials.slice(5, 8)));
  });

  it("runs a trial again whose line was deleted", () => {
    expect(idsOf(pendingTrials(study, plan, testSchema, trials.toSpliced(2, 1)))).toEqual([trials[2]?.id]);
  });

  it("does not take a trial of another purpose for a measurement", () => {
    const captures = trials.map((trial) => ({ ...trial, purpose: "capture" }));
    expect(pendingTrials(study, plan, testSchema, captures)).toHaveLength(12);
  });
});

describe("a precision", () => {
  const precise = (factors: Study["factors"] = {}, rest: Partial<Study> = {}): Study =>
    testStudy(factors, { precision: 0.02, rounds: 20, ...rest });
  const wobble = (size: number, round: number): number => 100 * Math.exp(round % 2 ? size : -size);

  it("stops no earlier than the fifth round", () => {
    expect(lastRound(runOf(precise(), () => 100).trials)).toBe(5);
  });

  it("stops at the first round whose 98% interval is narrow enough", () => {
    // Log ratios of +-0.02. Half widths: 2.896 * 0.00703 = 0.0204 for nine, 2.821 * 0.00667 = 0.0188 for ten.
    const lab: SyntheticLab = ({ protocol }, round) => (protocol === "h2" ? 100 : wobble(0.02, round));
    expect(lastRound(runOf(precise(), lab).trials)).toBe(10);
  });

  it("takes no notice of a clear verdict, and ends at the study's rounds", () => {
    const lab: SyntheticLab = ({ protocol }, round) => (protocol === "h2" ? 1000 : wobble(0.1, round));
    expect(lastRound(runOf(precise(), lab).trials)).toBe(20);
  });

  it("stops a precise group while a noisy one goes on", () => {
    const { trials } = runOf(precise({ link: ["200mbit", "1gbit"] }), ({ link, protocol }, round) =>
      link === "1gbit" && protocol === "h3" ? wobble(0.3, round) : 100,
    );
    expect([lastRound(trials, "200mbit"), lastRound(trials)]).toEqual([5, 20]);
  });

  it("waits for every listed metric", () => {
    const study = precise({}, { metric: ["goodputMbps", "socketDrops"] });
    const { trials } = runOf(study, ({ protocol }, round) => ({
      goodputMbps: 100,
      socketDrops: protocol === "h2" ? 0 : wobble(0.3, round),
    }));
    expect(lastRound(trials)).toBe(20);
  });

  it("waits for five pairs", () => {
    expect(lastRound(runOf(precise(), (_, round) => (round <= 2 ? null : 100)).trials)).toBe(7);
  });

  it("gives up after five rounds in a row without a pair", () => {
    expect(lastRound(runOf(precise(), ({ protocol }) => (protocol === "h3" ? null : 100)).trials)).toBe(5);
    expect(lastRound(runOf(precise(), (_, round) => (round > 3 ? {} : 100)).trials)).toBe(8);
  });

  it("looks at a cell's own interval where nothing is compared", () => {
    const study = precise({ protocol: ["h2"] });
    expect(lastRound(runOf(study, (_, round) => wobble(0.02, round)).trials)).toBe(10);
  });
});

describe("a time limit", () => {
  it.each([
    [0.001, 2],
    [4, 4],
    [4.5, 6],
    [100, 10],
  ])("of %f s ends a run of one-second trials after a whole round", (maxTimeS, count) => {
    expect(runOf(testStudy({}, { maxTimeS }), () => 100).trials).toHaveLength(count);
  });
});

it("resumes at any trial with exactly the trials that never stopping gives", () => {
  const studies = fc.record({
    seed: fc.nat(),
    rounds: fc.integer({ min: 1, max: 12 }),
    precision: fc.constantFrom(undefined, 0.01, 0.03, 0.1),
    maxTimeS: fc.option(fc.integer({ min: 1, max: 60 }), { nil: undefined }),
  });
  const protocols = fc.constantFrom(["h2"], ["h2", "h3"], ["h2", "h2", "h3"]);
  const outcomes = fc.array(fc.option(fc.integer({ min: 100, max: 104 }), { freq: 8 }), {
    minLength: 72,
    maxLength: 72,
  });
  const property = fc.property(studies, protocols, outcomes, fc.nat(), (rest, protocol, values, cut) => {
    const study = testStudy({ protocol, link: ["200mbit", "1gbit"] }, rest);
    const plan = planStudy(study, testSchema);
    const keys = plan.cells.map(({ factors }) => cellKey(factors));
    const lab: SyntheticLab = (factors, round) =>
      values[keys.indexOf(cellKey(factors)) * 12 + round - 1] ?? null;
    const { trials } = runOf(study, lab);
    const stored: Trial[] = structuredClone(trials.slice(0, cut % (trials.length + 1)));
    const pending = idsOf(pendingTrials(study, plan, testSchema, stored));
    const remaining = idsOf(trials.slice(stored.length));

    expect(runOf(study, lab, stored).trials).toEqual(trials);
    expect(new Set(idsOf(trials)).size).toBe(trials.length);
    expect(pending.filter((id) => remaining.includes(id))).toEqual(remaining);
    expect(pending.length === 0).toBe(remaining.length === 0);
    expect(progressOf(study, plan, testSchema, stored).pending).toBe(pending.length);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
