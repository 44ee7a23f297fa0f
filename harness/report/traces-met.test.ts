import { expect, test } from "vitest";
import { traceRecords } from "../run/trace-copies.js";
import { planStudy } from "../study/planning.js";
import { groupStudy, traceSchema, traceStudy } from "../traces/trace-study.fixture.js";
import { axesOf } from "./charts/level-axis.js";
import { offeredSteps } from "./charts/timeline-chart.js";
import { renderHtml } from "./html.js";
import { outlineOf } from "./outline.js";
import { inputOf, runOf } from "./report.fixture.js";
import { renderTerminal } from "./terminal.js";
import { coveredShare } from "./traces-met.js";

/** Round 1 starts at 3 s and round 2 at 6 s. HTTP/2 takes 1 s and HTTP/3 2 s. */
function inputFor(study) {
  const run = runOf(
    study,
    ({ protocol }, round) => ({
      traceOffsetS: 3 * round,
      ...(protocol === "h2"
        ? { goodputMbps: 8, durationMs: 1000, linkUsePercent: 80 + 4 * round }
        : { goodputMbps: 4, durationMs: 2000, linkUsePercent: 40 }),
    }),
    traceSchema,
  );
  const traces = traceRecords(planStudy(study, traceSchema));
  return inputOf({ ...run, header: { ...run.header, traces } }, traceSchema);
}

function terminalOf(study) {
  const { run, summary } = inputFor(study);
  return renderTerminal(run, summary, traceSchema).replace(/\s+/g, " ");
}

test.each([
  [
    "overlapping stretches count once",
    [
      [1, 4],
      [3, 5],
      [2, 3],
    ],
    0.4,
  ],
  [
    "a stretch past the end goes on at the start",
    [
      [8, 13],
      [2, 4],
    ],
    0.6,
  ],
  [
    "an offset past the end loops",
    [
      [21, 22],
      [1, 2],
    ],
    0.1,
  ],
  ["several loops meet all of it", [[7, 45]], 1],
])("%s", (_, stretches, share) => expect(coveredShare(stretches, 10)).toBeCloseTo(share, 12));

test("the terminal says how much of each trace was met and used", () => {
  expect(terminalOf(groupStudy(3, { rounds: "2" }))).toContain(
    "walks/t2: lumos5g, 10 s, mean 20 Mbit/s; the trials met 40% of it; offered rate used: 86% with HTTP/2, 40% with HTTP/3",
  );
});

test("a large group takes one table and one line in the terminal, and a row each in the page", async () => {
  const study = groupStudy(226, { rounds: "2" });
  const text = terminalOf(study);
  expect(text).toMatch(
    /the gap is -50.0% .* across 226 traces\..*pooled over 226 traces.*averaged over 226 traces/,
  );
  expect(text.length).toBeLessThan(1200);
  const page = await renderHtml(inputFor(study));
  expect(page.match(/<th scope="row">walks\/t\d+<\/th>/g)).toHaveLength(226);
  expect(page).toMatch(/<h3>t\d+, round \d<\/h3>/);
});

test("a built-in group is called synthetic, and asks for traces rather than rounds", () => {
  const text = terminalOf(traceStudy(".", { link: "5g-walking" }));
  expect(text).toMatch(/too few traces for an interval.*more traces would tell/);
  expect(text).toContain("link 5g-walking (synthetic)");
  expect(text).toContain("5g-walking/5g-walking-2.csv (synthetic)");
});

test("links with a trace among them make a nominal axis in the study's order", () => {
  const { run, summary } = inputFor(traceStudy(".", { link: "1gbit,4g-walking,10mbit" }));
  const [axis] = axesOf(traceSchema.metrics[0], outlineOf(run, summary, traceSchema));
  expect([axis.kind, axis.title]).toEqual(["nominal", "link"]);
  expect(axis.levels.map(({ label }) => label)).toEqual(["1 Gbit/s", "4g-walking (synthetic)", "10 Mbit/s"]);
});

test("names that are too long for their ticks stand in full under the chart", async () => {
  const page = await renderHtml(inputFor(traceStudy(".", { link: "1gbit,4g-walking-1" })));
  expect(page).toContain("From left to right: 1 Gbit/s; 4g-walking-1 (synthetic).");
});

test("the offered rate is drawn from time 0 to the end of the longer side", () => {
  const sides = [
    { points: [[1, 5]] },
    {
      points: [
        [1, 5],
        [3, 0],
      ],
    },
  ];
  expect(offeredSteps(sides).map(({ timeS, value }) => [timeS, value])).toEqual([
    [0, 5],
    [1, 5],
    [3, 0],
  ]);
});
