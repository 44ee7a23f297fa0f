import { expect, it } from "vitest";
import type { Run } from "../results/run.js";
import { summarize } from "../stats/summarize.js";
import { planStudy } from "../study/planning.js";
import { testStudy } from "../study/schema.fixture.js";
import { inputOf, lifelike, type Outcome, reportSchema, runOf } from "./report.fixture.js";
import { renderTerminal } from "./terminal.js";

const halved: Outcome = ({ protocol }) =>
  protocol === "h2" ? { goodputMbps: 900, socketDrops: 0 } : { goodputMbps: 450, socketDrops: 12 };

function printed(run: Run): string {
  return renderTerminal(run, inputOf(run).summary, reportSchema);
}

it("prints each side's mean, the change, its interval and the verdict", () => {
  const text = printed(runOf(testStudy(), halved));
  expect(text).toMatch(/^On goodput, HTTP\/3 is worse/);
  expect(text).toMatch(/goodput Mbit\/s +900 +450 +-50\.0% +\[-50\.0, -50\.0\] +worse\n/);
  expect(text).toMatch(/receiver CPU ns\/byte +not measured/);
});

it("shows a metric that is not prominent only when the study asks about it", () => {
  expect(printed(runOf(testStudy(), halved))).not.toContain("socket drops");
  expect(printed(runOf(testStudy({}, { metric: ["socketDrops"] }), halved))).toMatch(
    /socket drops packets +0 +12 +\+12 /,
  );
});

it("leaves the interval out below three rounds", () => {
  expect(printed(runOf(testStudy({}, { rounds: 2 }), halved))).toMatch(/-50\.0% +undecided\n/);
});

it("titles blocks by what varies, and says the rest once", () => {
  const text = printed(runOf(testStudy({ link: ["200mbit", "1gbit"] })));
  expect(text).toContain("\n200 Mbit/s, 5 rounds\n");
  expect(text.match(/nginx/g)).toHaveLength(1);
});

it("gives each candidate a block, and tells the sides of an A/A test apart", () => {
  const text = printed(runOf(testStudy({ protocol: ["h2", "h2", "h3"] })));
  expect(text).toMatch(/HTTP\/2 +HTTP\/2 again +change/);
  expect(text).toMatch(/HTTP\/2 +HTTP\/3 +change/);
});

it("follows the summary when it compares another factor than the run did", () => {
  const run = runOf(testStudy({ client: ["curl", "chromium"] }));
  const plan = planStudy({ ...run.header.study, compare: "client" }, reportSchema);
  expect(renderTerminal(run, summarize(run, plan, reportSchema), reportSchema)).toMatch(
    /HTTP\/3, 5 rounds\n +curl +chromium/,
  );
});

it("shows means where the compared factor has one level", () => {
  expect(printed(runOf(testStudy({ protocol: ["h3"] }), halved))).toMatch(
    /HTTP\/3, 5 trials\n.*\n +goodput Mbit\/s +450 +\[450, 450\]/,
  );
});

it("groups failures by their error and points to the evidence", () => {
  const run = runOf(testStudy(), (settings, ...rest) =>
    settings.protocol === "h3" ? "no answer" : lifelike(settings, ...rest),
  );
  const text = printed(run);
  expect(text).toContain("0 complete rounds, 5 failed with HTTP/3");
  expect(text).toContain(`  5 trials: no answer\n    In: HTTP/3\n    See: raw/${run.trials[1]?.id};`);
});

it("states warnings, unsupported cells, fidelity, pending trials and the gate", () => {
  const { header, trials } = runOf(
    testStudy({ client: ["firefox"], parallel: ["1", "8"] }, { failOn: ["worse"] }),
    halved,
  );
  const text = printed({
    header: {
      ...header,
      environment: { ...header.environment, fidelity: "reduced", fidelityNotes: ["No root."] },
    },
    trials: trials.slice(0, 8).map((trial) => ({ ...trial, warnings: ["The cores were busy."] })),
  });
  expect(text).toContain("8 trials: The cores were busy.");
  expect(text).toContain("2 cells: firefox opens at most 6 connections");
  expect(text).toContain("Reduced fidelity\n  No root.");
  expect(text.match(/\b2 trials.*resume/g)).toEqual(["2 trials to go. `quicgap resume"]);
  expect(text).toContain("Gate (--fail-on worse): tripped");
});

it("keeps long and hostile text printable and within 100 columns", () => {
  const name = `\u001b[31m${"x".repeat(150)}\r\u0007`;
  const study = testStudy({ protocol: ["h2", { name, sets: { protocol: "h3" } }] }, { failOn: ["worse"] });
  const lines = printed(
    runOf(study, (settings, round, factors) => (round === 1 ? name : lifelike(settings, round, factors))),
  ).split("\n");
  expect(lines.filter((line) => line.length > 100 || /\p{Cc}/u.test(line))).toEqual([]);
});

it("keeps the widest gap when it cuts a long run short", () => {
  const link = Array.from({ length: 50 }, (_, index) => `${index + 1}mbit`);
  const text = printed(
    runOf(testStudy({ link }), (settings) => ({
      goodputMbps: settings.protocol === "h3" && settings.link === "50mbit" ? 1 : 2,
    })),
  );
  expect(text).toContain("\n50 Mbit/s, 5 rounds\n");
  expect(text).toContain("40 clearest gaps of 50");
});
