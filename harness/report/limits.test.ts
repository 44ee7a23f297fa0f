import { expect, it } from "vitest";
import type { Bottleneck } from "../bottleneck/cause.js";
import { trialsCsv } from "../results/csv.js";
import type { Run } from "../results/run.js";
import type { Trial } from "../results/trial.js";
import { testStudy } from "../study/schema.fixture.js";
import { groupOf, noisyLoads, siteNames, siteSchema, siteStudy } from "./across.fixture.js";
import { renderHtml } from "./html.js";
import { inputOf, reportSchema, runOf } from "./report.fixture.js";
import { renderTerminal } from "./terminal.js";

const link: Bottleneck = { cause: "link", reason: "it was full", figures: {}, next: "Nothing helps." };
const window: Bottleneck = {
  cause: "flow-control",
  kind: "sender",
  reason: "<b> held it",
  figures: { windowBytes: 65_536, linkUsePercent: 5 },
  next: "Raise the window.",
};

function judged(run: Run, verdictOf: (trial: Trial) => Bottleneck): Run {
  return { ...run, trials: run.trials.map((trial) => ({ ...trial, bottleneck: verdictOf(trial) })) };
}

async function shown(run: Run, schema = reportSchema) {
  const input = inputOf(run, schema);
  const page = await renderHtml({ ...input, seriesOf: () => [] });
  return {
    text: renderTerminal(run, input.summary, schema),
    section: /<section id="limits">.*?<\/section>/s.exec(page)?.[0],
  };
}

const plain = runOf(testStudy({}));
const run = judged(plain, ({ factors, round }) => (factors.protocol === "h3" && round > 1 ? window : link));

it("names each side's limit under the table, with advice for the side that misses the link", async () => {
  const { text, section } = await shown(run);
  expect(text).toContain(`
  HTTP/2 is limited by the link (it was full)
  HTTP/3 is limited by flow control at the sender (<b> held it; in 4 of 5 trials)
  Try: Raise the window.
`);
  for (const part of [
    "5 of 5 trials",
    "4 of 5 trials",
    "&lt;b&gt; held it",
    "65,536 bytes",
    "Raise the window.",
  ])
    expect(section).toContain(part);
});

it("names the limit of a cell that is compared with nothing", async () => {
  const { text } = await shown(judged(runOf(testStudy({ protocol: ["h3"] })), () => link));
  expect(text).toContain("  limited by the link (it was full)\n  Try: Nothing helps.");
});

it("shows nothing of the kind for a run without verdicts", async () => {
  const { text, section } = await shown(plain);
  expect(text).not.toMatch(/limited by|Try/);
  expect(section).toBeUndefined();
});

it("gives the cause a column", () => {
  const [heading = [], ...rows] = trialsCsv(run, reportSchema)
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const causes = rows.map((row) => row[heading.indexOf("bottleneck")]);
  expect(causes.filter((cause) => cause === "flow-control")).toHaveLength(4);
});

it.each([
  ["in a group", [groupOf("top", siteNames(100))]],
  ["listed singly", siteNames(100)],
])("tallies 100 sites %s", async (_, site) => {
  const loads = runOf(siteStudy({ site }, { rounds: 1 }), noisyLoads(1, 0.01), siteSchema);
  const isSlow = ({ factors }: Trial) =>
    factors.protocol === "h3" && (factors.page ?? factors.site)?.endsWith("0");
  const { text, section = "" } = await shown(
    judged(loads, (trial) => (isSlow(trial) ? window : link)),
    siteSchema,
  );
  expect(text).toContain(
    "HTTP/3 is limited by the link in 90 of 100 cells; flow control at the sender in 10\n",
  );
  expect(text.split("limited by").length).toBeLessThan(12);
  expect(section.match(/\d+ of 100 cells/g)).toEqual([
    "100 of 100 cells",
    "90 of 100 cells",
    "10 of 100 cells",
  ]);
});
