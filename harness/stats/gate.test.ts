import { expect, it } from "vitest";
import { testStudy } from "../study/schema.fixture.js";
import type { Study } from "../study/study.js";
import type { Summary } from "./summary.js";
import { byProtocol, type Outcome, runOf, summaryOf } from "./synthetic-run.fixture.js";

const LENIENT: Partial<Study> = { failOn: ["worse"] };
const STRICT: Partial<Study> = { failOn: ["worse", "undecided"] };
const FLAT = [100, 100, 100, 100, 100];
const NOISY = [90, 110, 95, 105, 100];
const SLOW = [60, 61, 62, 60, 61];

/** One comparison for each list of the candidate's outcomes, against a baseline of 100. */
function gated(rest: Partial<Study>, ...candidates: Outcome[][]): Summary {
  const size = candidates.map((_, index) => `${index + 1}MB`);
  const run = runOf(testStudy({ size }, rest), (factors, round) =>
    byProtocol(FLAT, candidates[size.indexOf(factors.size ?? "")] ?? [])(factors, round),
  );
  return summaryOf(run);
}

const corrected = ({ comparisons }: Summary): unknown[] => comparisons.map((each) => each.correctedVerdict);
const tripped = (reason: RegExp): unknown => ({
  tripped: true,
  reasons: expect.arrayContaining([expect.stringMatching(reason)]),
});

it("is absent unless the study asks for one", () => {
  expect(gated({}, SLOW)).not.toHaveProperty("gate");
});

it("trips on a listed verdict, and names the comparison", () => {
  expect(gated(LENIENT, FLAT, SLOW).gate).toEqual({
    tripped: true,
    reasons: ["goodputMbps of HTTP/3 against HTTP/2 (2 MB) is worse."],
  });
});

it("lets noise through only if undecided is not listed", () => {
  expect(gated(LENIENT, NOISY).gate).toEqual({ tripped: false, reasons: [] });
  expect(gated(STRICT, NOISY).gate).toEqual(tripped(/is undecided/));
  expect(gated(STRICT, FLAT).gate?.tripped).toBe(false);
});

it("looks at the study's metrics alone", () => {
  const summary = summaryOf(
    runOf(testStudy({}, STRICT), ({ protocol }) => ({
      goodputMbps: 1,
      socketDrops: protocol === "h3" ? 9 : 0,
    })),
  );
  expect(summary.comparisons[1]).toMatchObject({ metric: "socketDrops", verdict: "worse" });
  expect(summary.comparisons[1]).not.toHaveProperty("correctedVerdict");
  expect(summary.gate?.tripped).toBe(false);
});

it("corrects claims of a difference for the number of comparisons", () => {
  // SciPy's p-values are 0.0229 and 0.0439; Holm's steps for two are 0.025 and 0.05.
  const clear = [105, 103, 107, 101, 109];
  const faint = [104, 101, 107, 101, 108];
  expect(corrected(gated({}, clear, faint))).toEqual(["better", "better"]);
  const summary = gated(STRICT, clear, faint, NOISY);
  expect(summary.comparisons.map(({ verdict }) => verdict)).toEqual(["better", "better", "undecided"]);
  expect(corrected(summary)).toEqual(["undecided", "undecided", "undecided"]);
  expect(summary.gate).toEqual(tripped(/once corrected/));
});

it("corrects claims of equivalence too", () => {
  // Twice the p-value of statsmodels' ttost_paired is 0.0244 and 0.0497.
  const clear = [101, 99.2, 100.8, 100.1, 101.6];
  const faint = [101.2, 99.2, 101.2, 100.1, 101.8];
  expect(corrected(gated({}, faint))).toEqual(["equivalent"]);
  expect(corrected(gated({}, faint, faint))).toEqual(["undecided", "undecided"]);
  expect(corrected(gated({}, clear, faint))).toEqual(["equivalent", "equivalent"]);
});

it.each([
  ["one level", testStudy({ protocol: ["h2"] }, LENIENT)],
  ["two rounds", testStudy({}, { ...LENIENT, rounds: 2 })],
  ["a metric without a direction", testStudy({}, { ...LENIENT, metric: ["wirePackets"] })],
  ["a metric that no trial has", testStudy({}, { ...LENIENT, metric: ["socketDrops"] })],
  ["only unsupported cells", testStudy({ client: ["firefox"], parallel: ["8"] }, LENIENT)],
])("trips for having compared nothing with %s", (_, study) => {
  const run = runOf(study, () => ({ goodputMbps: 100, wirePackets: 100 }));
  expect(summaryOf(run).gate).toEqual(tripped(/compared nothing/));
});

it("is not passed strictly by a pair without data", () => {
  expect(gated(STRICT, FLAT, []).gate).toEqual(tripped(/\(2 MB\) is undecided/));
  expect(gated(STRICT, FLAT, [{}, {}, {}, {}, {}]).gate).toEqual(tripped(/\(2 MB\) is undecided/));
});

it("is not passed strictly by failures, even on both sides alike", () => {
  const run = runOf(testStudy({}, STRICT), (_, round) => (round === 2 ? null : 100));
  expect(summaryOf(run).gate).toEqual(tripped(/lost 2 trials/));
});

it("is not passed by an unfinished run", () => {
  const run = runOf(testStudy({}, LENIENT), () => 100);
  expect(summaryOf({ ...run, trials: run.trials.slice(0, -1) }).gate).toEqual(tripped(/unfinished/));
});

it("says that it does not cover unsupported cells", () => {
  const summary = summaryOf(
    runOf(testStudy({ client: ["firefox"], parallel: ["1", "8"] }, STRICT), () => 100),
  );
  expect(summary).toMatchObject({ gate: { tripped: false }, notes: [expect.stringMatching(/unsupported/)] });
});
