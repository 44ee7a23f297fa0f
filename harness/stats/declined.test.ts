import { expect, it } from "vitest";
import { renderHtml } from "../report/html.js";
import { renderMarkdown } from "../report/markdown.js";
import { inputOf } from "../report/report.fixture.js";
import { renderTerminal } from "../report/terminal.js";
import { trialsCsv } from "../results/csv.js";
import { parseTrial } from "../results/format.js";
import { testSchema, testStudy } from "../study/schema.fixture.js";
import type { Study } from "../study/study.js";
import { compareRuns } from "./compare-runs.js";
import { byProtocol, runOf, type SyntheticLab, summaryOf } from "./synthetic-run.fixture.js";

const REASON = "the script exited with 127";
const studyOf = (rest: Partial<Study> = {}): Study => testStudy({ size: ["1MB", "2MB"] }, rest);
const lab: SyntheticLab = ({ size, protocol }) => (size === "2MB" && protocol === "h3" ? "unsupported" : 100);

it("lists the cell once, as no failure and in no comparison", () => {
  const { trials, unsupported, cells, comparisons, notes } = summaryOf(runOf(studyOf(), lab));
  expect(trials).toEqual({ ok: 15, failed: 0, pending: 0 });
  expect(unsupported).toMatchObject([
    { factors: { size: "2MB", protocol: "h3" }, reason: REASON, trials: 5 },
  ]);
  expect(cells).toHaveLength(3);
  expect(comparisons.map(({ factors }) => factors.size)).toEqual(["1MB"]);
  expect(notes).toEqual([]);
});

it("trips a gate that would otherwise pass", () => {
  const study = studyOf({ failOn: ["worse"] });
  expect(summaryOf(runOf(study, () => 100)).gate?.tripped).toBe(false);
  expect(summaryOf(runOf(study, lab)).gate).toEqual({
    tripped: true,
    reasons: [expect.stringMatching(/turned out unsupported \(HTTP\/3, 2 MB\).*library/)],
  });
});

it("keeps the figures of a cell that ran in some rounds, and says so", () => {
  const fickle = byProtocol([100, 100, 100, 100, 100], [50, "unsupported", 50, 50, 50]);
  const { comparisons, cells, unsupported, notes } = summaryOf(runOf(testStudy(), fickle));
  expect(comparisons).toMatchObject([{ n: 4, failures: { baseline: 0, candidate: 0 } }]);
  expect(cells[1]).toMatchObject({ ok: 4, failed: 0 });
  expect(unsupported).toMatchObject([{ trials: 1 }]);
  expect(notes).toEqual([expect.stringContaining("unsupported in some rounds")]);
});

it("lets --precision stop on the other cells", () => {
  const { trials, notes } = summaryOf(runOf(studyOf({ precision: 0.02, rounds: 30 }), lab));
  expect([trials.ok, trials.pending, notes]).toEqual([15, 0, []]);
});

it("is stored, read back and not repeated by a resumed run", () => {
  const whole = runOf(studyOf(), lab);
  const begun = whole.trials.slice(0, 6).map((trial) => parseTrial(JSON.stringify(trial), "here"));
  expect(runOf(studyOf(), lab, begun).trials).toEqual(whole.trials);
  expect(trialsCsv(whole, testSchema).split(`,unsupported,${REASON},`)).toHaveLength(6);
});

it("leaves the cell to the other run where two are compared", () => {
  const [before, after] = [runOf(studyOf(), () => 100), runOf(studyOf(), lab)];
  const { onlyInBaseline, comparisons } = compareRuns(before, after, testSchema);
  expect(onlyInBaseline).toMatchObject([{ size: "2MB", protocol: "h3" }]);
  expect(comparisons).toHaveLength(3);
});

it("shows in every format, beside the figures of the side that ran", async () => {
  const input = inputOf(runOf(studyOf(), lab));
  const { run, summary, schema } = input;
  const texts = [renderTerminal, renderMarkdown].map((render) => render(run, summary, schema));
  for (const text of [...texts, await renderHtml(input)].map((each) => each.replace(/\s+/g, " "))) {
    expect(text).toContain(REASON);
    expect(text).toContain("1 cell turned out unsupported");
    expect(text).toContain("HTTP/2, 2 MB");
    expect(text).not.toMatch(/ failed|Failed trials|Failures/);
  }
});

it("says why nothing was measured where no cell is supported", () => {
  const { run, summary, schema } = inputOf(runOf(testStudy(), () => "unsupported"));
  expect(renderTerminal(run, summary, schema)).toMatch(
    /^Nothing was measured, since every trial was unsupported\./,
  );
});
