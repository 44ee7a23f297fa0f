import { expect, it } from "vitest";
import { InputError } from "../errors.js";
import type { Run } from "../results/run.js";
import { testSchema, testStudy } from "../study/schema.fixture.js";
import type { Study } from "../study/study.js";
import { compareRuns } from "./compare-runs.js";
import { byProtocol, type Outcome, runOf } from "./synthetic-run.fixture.js";

const BEFORE = [938, 921, 945, 930, 941];
const AFTER = [880, 905, 850, 915, 870, 895, 860];

function runWith(outcomes: Outcome[], factors: Study["factors"] = {}): Run {
  return runOf(
    testStudy({ protocol: ["h2"], ...factors }, { rounds: outcomes.length }),
    byProtocol(outcomes, []),
  );
}

it("compares a cell by Welch's interval on logarithms", () => {
  // From SciPy 1.17: ttest_ind(log(after), log(before), equal_var=False).
  expect(compareRuns(runWith(BEFORE), runWith(AFTER), testSchema).comparisons).toMatchObject([
    {
      factors: { protocol: "h2" },
      baseline: "baseline",
      candidate: "candidate",
      n: 5,
      ratio: expect.closeTo(0.94320989, 7),
      ci95: [expect.closeTo(0.91915263, 7), expect.closeTo(0.9678968, 7)],
      verdict: "worse",
      correctedVerdict: "worse",
    },
  ]);
});

it("compares a metric that can be zero by difference", () => {
  const drops = (count: number): Run => runWith(Array(3).fill({ goodputMbps: 1, socketDrops: count }));
  expect(compareRuns(drops(0), drops(4), testSchema).comparisons).toMatchObject([
    { ratio: 1, ci95: [1, 1], verdict: "equivalent" },
    { difference: 4, ci95: [4, 4], verdict: "worse" },
  ]);
});

it("gives no verdict below three trials a side, or when one run's trials fail", () => {
  const first = (outcomes: Outcome[]): unknown =>
    compareRuns(runWith(BEFORE), runWith(outcomes), testSchema).comparisons[0];
  expect(first([1, 1])).toMatchObject({ n: 2, ci95: null, verdict: "undecided" });
  expect(first([...AFTER, null, null])).toMatchObject({
    verdict: "undecided",
    failures: { baseline: 0, candidate: 2 },
    warnings: [expect.stringMatching(/mostly on the candidate/)],
  });
});

it("lists cells in the study's order, and those that one run lacks", () => {
  const baseline = runWith(BEFORE, { size: ["9MB", "5MB", "10MB", "1MB"] });
  const result = compareRuns(baseline, runWith(AFTER, { size: ["1MB", "2MB", "9MB", "10MB"] }), testSchema);
  expect(result.comparisons.map(({ factors }) => factors.size)).toEqual(["9MB", "10MB", "1MB"]);
  expect(result).toMatchObject({ onlyInBaseline: [{ size: "5MB" }], onlyInCandidate: [{ size: "2MB" }] });
});

it("lists what differs in the machine and the programs", () => {
  const { header, trials } = runWith(BEFORE);
  const environment = { ...header.environment, kernel: "6.12.0", versions: { fetcher: "2.0", other: "1" } };
  const changed = { header: { ...header, environment }, trials };
  expect(compareRuns({ header, trials }, changed, testSchema).differences).toEqual([
    { what: "kernel", baseline: "6.1.0", candidate: "6.12.0" },
    { what: "fetcher", baseline: "1.0", candidate: "2.0" },
    { what: "other", baseline: "none", candidate: "1" },
  ]);
});

it("points out a named level that the studies define differently", () => {
  const office = (link: string): Run => runWith(BEFORE, { link: [{ name: "office", sets: { link } }] });
  expect(compareRuns(office("200mbit"), office("1gbit"), testSchema).differences).toEqual([
    { what: 'link "office"', baseline: "link=200mbit", candidate: "link=1gbit" },
  ]);
});

it("refuses different workloads, and runs with no cell in common", () => {
  const run = runWith(BEFORE);
  const other = { ...run, header: { ...run.header, study: { ...run.header.study, workload: "other" } } };
  expect(() => compareRuns(run, other, testSchema)).toThrow(InputError);
  expect(() => compareRuns(run, runWith(AFTER, { size: ["1MB"] }), testSchema)).toThrow(/no cell in common/);
  expect(() => compareRuns(run, { ...run, trials: [] }, testSchema)).toThrow(InputError);
});
