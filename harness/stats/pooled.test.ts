import { expect, test } from "vitest";
import { headerOf } from "../results/stored-run.fixture.js";
import { planStudy } from "../study/planning.js";
import { groupStudy, traceSchema } from "../traces/trace-study.fixture.js";
import { compareRuns } from "./compare-runs.js";
import { nextBlock } from "./next-block.js";
import { summarize } from "./summarize.js";
import { finish } from "./synthetic-run.fixture.js";

/** `logRatio` gives HTTP/3's by trace number and round, or null where its trial fails. */
function ran(study, logRatio) {
  const lab = ({ protocol, trace }, round) => {
    const number = Number(trace.slice(1));
    const effect = protocol === "h2" ? 0 : logRatio(number, round);
    return effect === null ? null : 10 ** (1 + (number % 3)) * Math.exp(effect);
  };
  const plan = planStudy(study, traceSchema);
  const trials = [];
  const next = () => nextBlock(study, plan, traceSchema, trials);
  for (let block = next(); block.length > 0; block = next()) {
    trials.push(...block.map((planned) => finish(planned, lab)));
  }
  const run = { header: headerOf(study), trials };
  return { run, rounds: trials.at(-1).round, ...summarize(run, plan, traceSchema) };
}

const swing = (round) => (round % 2 === 0 ? 1 : -1);
// Student's t at 97.5% with two degrees of freedom, from a table.
const T_2 = 4.302653;

test("a group gives one comparison, by Student's t on each trace's mean log ratio", () => {
  const { comparisons, cells } = ran(
    groupStudy(3, { rounds: "2" }),
    (trace, round) => -0.1 * trace + 0.5 * swing(round),
  );
  expect([comparisons.length, cells.length]).toEqual([1, 6]);
  const [{ factors, n, unit, ratio, ci95, baselineMean }] = comparisons;
  expect([factors.link, "trace" in factors, n, unit]).toEqual(["walks", false, 3, "trace"]);
  // The means are -0.1, -0.2 and -0.3, whose standard deviation is 0.1.
  expect(Math.log(ratio)).toBeCloseTo(-0.2, 9);
  expect(Math.log(ci95[1])).toBeCloseTo(-0.2 + (T_2 * 0.1) / Math.sqrt(3), 6);
  expect(baselineMean).toBeCloseTo(100, 9);
});

test("a trace counts once however many of its rounds survive, and one with none is reported", () => {
  const logRatio = (trace, round) => (trace === 4 || (trace === 1 && round > 1) ? null : -0.1 * trace);
  const [{ n, ratio, failures, verdict, warnings }] = ran(
    groupStudy(4, { rounds: "3" }),
    logRatio,
  ).comparisons;
  expect({ n, failures, verdict }).toEqual({
    n: 3,
    failures: { baseline: 0, candidate: 5 },
    verdict: "undecided",
  });
  expect(Math.log(ratio)).toBeCloseTo(-0.2, 9);
  expect(warnings.join()).toMatch(/5 of 12 trials.*1 of 4 traces/);
});

test("other factors and further candidates keep their own pools", () => {
  const study = groupStudy(3, { rounds: "1" }, { size: "1MB,2MB", protocol: "h2,h3,h3" });
  expect(ran(study, () => 0).comparisons.map(({ n }) => n)).toEqual([3, 3, 3, 3]);
});

test("a group of 226 traces is one claim to Holm and to the gate", () => {
  // The mean is 2.2 standard errors from 0, which would not survive a correction for even two claims.
  const logRatio = (trace) => -2.2 / 15 + swing(trace);
  const { comparisons, gate } = ran(groupStudy(226, { rounds: "1", failOn: "worse" }), logRatio);
  expect(comparisons).toMatchObject([{ n: 226, correctedVerdict: "worse" }]);
  expect(gate.reasons).toEqual(["goodputMbps of HTTP/3 against HTTP/2 is worse."]);
});

test("two traces give no interval, so a gate on them trips", () => {
  const { comparisons, gate } = ran(groupStudy(2, { failOn: "worse" }), () => 0);
  expect(comparisons).toMatchObject([{ n: 2, ci95: null }]);
  expect(gate.reasons[0]).toContain("has 3 traces");
});

test("an outlying trace is named", () => {
  const [{ warnings }] = ran(groupStudy(8, { rounds: "1" }), (trace) =>
    trace === 5 ? -1 : trace / 1000,
  ).comparisons;
  expect(warnings).toEqual([expect.stringContaining("The trace t5 is an outlier")]);
});

test.each([
  ["traces that agree", 4, () => -0.1, undefined],
  ["traces that differ", 4, (trace) => -0.1 * trace, /out of reach.*Add traces/],
  ["too few traces", 2, () => -0.1, /out of reach/],
])("--precision ends after five rounds with %s", (_, count, logRatio, note) => {
  const { rounds, notes, trials } = ran(groupStudy(count, { precision: "2%" }), logRatio);
  expect([rounds, trials.ok]).toEqual([5, 2 * count * 5]);
  expect(notes).toEqual(note ? [expect.stringMatching(note)] : []);
});

test("--precision goes on, for all traces together, while the rounds' noise is what keeps it off", () => {
  // The noise cancels after an even number of rounds.
  const { rounds, notes, trials } = ran(
    groupStudy(4, { precision: "2%" }),
    (trace, round) => 0.2 * swing(trace + round),
  );
  expect([rounds, trials.ok, notes]).toEqual([6, 48, []]);
});

test("two runs of a group are pooled by trace too", () => {
  const study = groupStudy(3, { rounds: "2" });
  const { comparisons } = compareRuns(
    ran(study, () => 0).run,
    ran(study, (trace) => 0.1 * trace).run,
    traceSchema,
  );
  expect(comparisons.map(({ factors, n, unit }) => [factors.protocol, n, unit])).toEqual([
    ["h2", 3, "trace"],
    ["h3", 3, "trace"],
  ]);
  expect(Math.log(comparisons[1].ci95[0])).toBeCloseTo(0.2 - (T_2 * 0.1) / Math.sqrt(3), 6);
});
