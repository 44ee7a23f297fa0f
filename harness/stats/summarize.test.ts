import { describe, expect, it } from "vitest";
import { headerOf } from "../results/stored-run.fixture.js";
import { planStudy } from "../study/planning.js";
import { testSchema, testStudy } from "../study/schema.fixture.js";
import type { Study } from "../study/study.js";
import { pendingTrials } from "./next-block.js";
import { summarize } from "./summarize.js";
import type { Comparison } from "./summary.js";
import { byProtocol, diceOf, finish, type Outcome, runOf, summaryOf } from "./synthetic-run.fixture.js";

// Intervals are SciPy 1.17's: ttest_rel and ttest_1samp, on logarithms for ratios.
const H2 = [938, 921, 945, 930, 941];
const H3 = [604, 615, 590, 622, 598];
const FLAT = [100, 100, 100, 100, 100];
const near = (...values: number[]): unknown[] => values.map((value) => expect.closeTo(value, 6));

function compared(
  h2: Outcome[],
  h3: Outcome[],
  metric = "goodputMbps",
  rest: Partial<Study> = {},
): Comparison {
  const named = (outcomes: Outcome[]): Outcome[] =>
    outcomes.map((outcome) => (typeof outcome === "number" ? { [metric]: outcome } : outcome));
  const run = runOf(testStudy({}, { rounds: h2.length, ...rest }), byProtocol(named(h2), named(h3)));
  return summaryOf(run).comparisons.find((comparison) => comparison.metric === metric) as Comparison;
}

describe("a ratio", () => {
  it("is the geometric mean of the pairs, with Student's interval", () => {
    expect(compared(H2, H3)).toMatchObject({
      baseline: "h2",
      candidate: "h3",
      n: 5,
      ratio: expect.closeTo(0.64782508, 7),
      ci95: near(0.62380309, 0.67277213),
      baselineMean: expect.closeTo(934.960729, 5),
      candidateMean: expect.closeTo(605.691009, 5),
      verdict: "worse",
      warnings: [],
    });
  });

  it("has the 98% interval in a study with a precision", () => {
    expect(compared(H2, H3, "goodputMbps", { precision: 0.01 }).ci95).toEqual(near(0.61561805, 0.68171707));
  });

  it("pairs within a round, so that drift cancels", () => {
    expect(compared([100, 200, 400], [50, 100, 200]).ci95).toEqual(near(0.5, 0.5));
  });

  it("has no interval below three pairs, and no value without one", () => {
    expect(compared([9, 9, 9], [3, {}, 3])).toMatchObject({ n: 2, ci95: null, verdict: "undecided" });
    expect(compared([null, null], [null, null])).toMatchObject({ n: 0, ratio: null, baselineMean: null });
  });

  it("gives way to a difference when a value has no logarithm", () => {
    const comparison = compared([4, 4, 4], [0, 1, 2]);
    expect(comparison).toMatchObject({ n: 3, difference: -3, warnings: [expect.stringMatching(/zero/)] });
    expect(comparison).not.toHaveProperty("ratio");
  });
});

describe("a verdict", () => {
  it.each([
    ["goodputMbps", [105, 103, 107, 101, 109], "better"],
    ["receiverCpuNsPerByte", [105, 103, 107, 101, 109], "worse"],
    ["receiverCpuNsPerByte", [50, 51, 52, 50, 51], "better"],
    ["goodputMbps", [101, 101.1, 100.9, 101, 101], "equivalent"],
    ["goodputMbps", FLAT, "equivalent"],
    ["goodputMbps", [90, 110, 95, 105, 100], "undecided"],
    ["wirePackets", [200, 200, 200, 200, 200], null],
  ])("on %s of %j against 100 is %s", (metric, candidate, verdict) => {
    expect(compared(FLAT, candidate, metric).verdict).toBe(verdict);
  });

  it("on a metric that can be zero rests on the difference", () => {
    expect(compared([0, 2, 0, 1, 0], [12, 7, 15, 9, 11], "socketDrops")).toMatchObject({
      difference: expect.closeTo(10.2, 9),
      ci95: near(5.43938834, 14.96061166),
      verdict: "worse",
    });
  });

  it("on a difference takes the margin as a share of the baseline's mean", () => {
    expect(compared(FLAT, [101, 101, 101, 101, 101], "socketDrops").verdict).toBe("equivalent");
    expect(compared([0, 0, 0], [0, 0, 0], "socketDrops").verdict).toBe("equivalent");
    expect(compared([0, 0, 0], [0, 1, 0], "socketDrops")).toMatchObject({
      verdict: "undecided",
      warnings: [],
    });
  });

  it("is withheld when failures fall mostly on one side", () => {
    expect(compared(H2, [604, null, 590, 622, 598])).toMatchObject({
      n: 4,
      failures: { baseline: 0, candidate: 1 },
      verdict: "undecided",
      correctedVerdict: "undecided",
      warnings: [expect.stringMatching(/mostly on HTTP\/3 \(1 of 5/)],
    });
  });

  it("stands when both sides fail alike, or one trial in a long run does", () => {
    expect(compared([null, ...H2], [...H3, null])).toMatchObject({ n: 4, verdict: "worse" });
    expect(compared(Array(21).fill(900), [null, ...Array(20).fill(600)]).verdict).toBe("worse");
  });

  it("is withheld for one failure in twenty trials", () => {
    expect(compared(Array(20).fill(900), [null, ...Array(19).fill(600)]).verdict).toBe("undecided");
  });

  it("comes with a request for more rounds when a pair is an outlier", () => {
    expect(compared(H2, [604, 615, 200, 622, 598]).warnings).toEqual([
      expect.stringMatching(/round 3 is an outlier.*more rounds/),
    ]);
  });
});

describe("a summary", () => {
  const run = runOf(testStudy(), byProtocol(H2, H3));

  it("estimates each cell's own mean", () => {
    expect(summaryOf(run).cells[0]).toMatchObject({
      ok: 5,
      failed: 0,
      metrics: { goodputMbps: { n: 5, ci95: near(923.13057355, 946.94249162) } },
    });
  });

  it("lists no metric that neither side has", () => {
    expect(summaryOf(run).comparisons.map(({ metric }) => metric)).toEqual(["goodputMbps"]);
  });

  it("leaves other purposes out of the figures", () => {
    const captures = run.trials.map((trial) => ({
      ...trial,
      purpose: "capture",
      metrics: { goodputMbps: 1 },
    }));
    const { comparisons, cells } = summaryOf({ ...run, trials: [...captures, ...run.trials] });
    expect(summaryOf(run)).toMatchObject({ comparisons, cells });
  });

  it("sets a level given twice against itself", () => {
    const twice = runOf(testStudy({ protocol: ["h2", "h2"] }), ({ repeat }) => (repeat === "0" ? 100 : 101));
    expect(summaryOf(twice).comparisons).toMatchObject([
      { baseline: "h2", candidate: "h2", n: 5, ratio: expect.closeTo(1.01, 9) },
    ]);
  });

  it("says how a run ended", () => {
    const notesOf = (rest: Partial<Study>): readonly string[] =>
      summaryOf(runOf(testStudy({}, rest), byProtocol(H2, H3))).notes;
    expect(notesOf({})).toEqual([]);
    expect(notesOf({ precision: 0.001 })).toEqual([expect.stringMatching(/0.1% was not reached for 1 of 1/)]);
    expect(notesOf({ maxTimeS: 3 })).toEqual([expect.stringMatching(/after round 2 of 5/)]);
    expect(summaryOf({ ...run, trials: run.trials.slice(0, 3) })).toMatchObject({
      trials: { ok: 3, failed: 0, pending: 7 },
      notes: [expect.stringMatching(/unfinished, with 7 trials/)],
    });
  });

  it("still calls a run finished when another factor is compared", () => {
    const study = testStudy({ link: ["200mbit", "1gbit"] }, { precision: 0.02, rounds: 30 });
    const stopped = runOf(study, ({ link }, round) => (link === "1gbit" ? 100 * round : 100));
    const summary = summarize(stopped, planStudy({ ...study, compare: "link" }, testSchema), testSchema);
    expect(summary).toMatchObject({ compare: "link", trials: { ok: 20, pending: 0 } });
  });

  it.each([
    [10, 1000],
    [2000, 5],
  ])("of %i cells, %i rounds and 30 metrics takes under two seconds of CPU time", (cells, rounds) => {
    const metrics = Array.from({ length: 30 }, (_, i) => ({
      name: `metric${i}Ms`,
      title: "",
      unit: "ms",
      help: "",
      better: "lower" as const,
    }));
    const schema = { ...testSchema, metrics };
    const size = Array.from({ length: cells / 2 }, (_, i) => `${i + 1}B`);
    const study = testStudy({ size }, { rounds, metric: ["metric0Ms"], failOn: ["worse"] });
    const plan = planStudy(study, schema);
    const dice = diceOf(1);
    const lab = (): Outcome => Object.fromEntries(metrics.map(({ name }) => [name, 1 + dice.uniform()]));
    const trials = pendingTrials(study, plan, schema, []).map((planned) => finish(planned, lab));
    const start = process.cpuUsage();
    expect(summarize({ header: headerOf(study), trials }, plan, schema).comparisons).toHaveLength(15 * cells);
    expect(process.cpuUsage(start).user).toBeLessThan(2e6);
  });
});
