import { expect, it } from "vitest";
import { compareRuns } from "../stats/compare-runs.js";
import { UNTIMED } from "../stats/untimed.js";
import { testStudy } from "../study/schema.fixture.js";
import { reportSchema, runOf } from "./report.fixture.js";
import { renderRunComparison } from "./run-comparison.js";

const before = runOf(testStudy({ link: ["10mbit", "1gbit"] }), () => ({ goodputMbps: 400 }));
const after = runOf(testStudy({ link: ["1gbit", "2gbit"] }), () => ({ goodputMbps: 500 }));
const text = renderRunComparison(
  {
    ...compareRuns(before, after, reportSchema),
    differences: [{ what: "kernel", baseline: "6.1", candidate: "6.12" }],
  },
  reportSchema,
  { baseline: "old\u001b", candidate: "new" },
);

it("names both runs in printable text", () => {
  expect(text).toMatch(/^baseline: old\ufffd\ncandidate: new\n/);
});

it("sets the cells that both runs have side by side", () => {
  expect(text).toMatch(/HTTP\/3, 1 Gbit\/s\n.*\n +goodput Mbit\/s +400 +500 +\+25\.0% .* better\n/);
});

it("lists the cells that one run lacks, and what else differs", () => {
  expect(text).toContain("Only in the baseline\n  HTTP/2, 10 Mbit/s\n");
  expect(text).toContain("Only in the candidate\n  HTTP/2, 2 Gbit/s\n");
  expect(text).toContain("kernel: 6.1 -> 6.12");
});

it("says first that timings mean nothing, if either run was emulated", () => {
  const emulated = { ...before, trials: before.trials.map((trial) => ({ ...trial, warnings: [UNTIMED] })) };
  const names = { baseline: "old", candidate: "new" };
  for (const [one, other] of [
    [emulated, after],
    [after, emulated],
  ]) {
    const said = renderRunComparison(compareRuns(one, other, reportSchema), reportSchema, names);
    expect(said).toMatch(/^The server's CPU was emulated/);
  }
});

it("has no row for a metric that neither run has", () => {
  expect(text).not.toContain("not measured");
});
