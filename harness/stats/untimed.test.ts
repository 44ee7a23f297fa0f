import { expect, it } from "vitest";
import { finding } from "../report/finding.js";
import { testSchema, testStudy } from "../study/schema.fixture.js";
import { runOf, summaryOf } from "./synthetic-run.fixture.js";

/** As stored runs have it. */
const WARNING = "The server's CPU was emulated, so the timings mean nothing.";

it("lets no gate pass on a run with even one emulated trial, and says so first", () => {
  const study = testStudy({}, { failOn: ["worse"] });
  const run = runOf(study, () => 100);
  expect(summaryOf(run).gate?.tripped).toBe(false);
  expect(summaryOf(run)).not.toHaveProperty("untimed");

  const trials = run.trials.map((trial, index) => (index === 3 ? { ...trial, warnings: [WARNING] } : trial));
  const summary = summaryOf({ ...run, trials });
  expect(summary).toMatchObject({
    untimed: true,
    gate: { tripped: true, reasons: [expect.stringContaining(WARNING)] },
  });
  expect(finding(study, summary, testSchema).startsWith(WARNING)).toBe(true);
});
