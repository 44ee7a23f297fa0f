import { expect, test } from "vitest";
import { groupOf, noisyLoads, siteInput, siteNames, siteStudy, waterfallOf } from "./across.fixture.js";
import { renderHtml } from "./html.js";
import type { ReportInput } from "./page.js";
import type { Outcome } from "./report.fixture.js";
import { renderTerminal } from "./terminal.js";

const planted = (): Outcome => noisyLoads(1, 0.01, (site) => (site === "site-2" ? 1.5 : 1));
const terminalOf = ({ run, summary, schema }: ReportInput): string => renderTerminal(run, summary, schema);

test.each([
  ["a group", [groupOf("all", siteNames(100))]],
  ["a list", siteNames(100)],
])("the terminal stays short for 100 sites in %s, and names the one that stands out", (_, site) => {
  const text = terminalOf(siteInput(siteStudy({ site }), planted()));
  expect(text.split("\n").length).toBeLessThan(70);
  expect(text.replace(/\s+/g, " ")).toMatch(/across 100 sites.*1 site stands out as worse/);
  expect(text).toMatch(/Worse in page load time.*: site-2 \+(49|50|51)/);
});

test("unlike pairs show beside the headline metric", async () => {
  const input = siteInput(siteStudy({ site: ["a"] }), ({ protocol }, round) => ({
    pltMs: 100,
    bodyBytes: protocol === "h3" && round === 4 ? 90 : 100,
  }));
  expect(terminalOf(input)).toContain("Warning: bodyBytes differs within 1 pair, by 10%");
  expect(terminalOf(input)).toContain("round 4 by 10.0%");
  expect(await renderHtml(input)).toMatch(/class="unlike">.*bodyBytes differs within 1 pair, by 10%/);
});

test("damaged evidence costs only its picture, and names and URLs stay text", async () => {
  const input = siteInput(siteStudy({ site: ["site-1", "site-2", "<i>3"] }), planted());
  const page = await renderHtml({
    ...input,
    waterfallOf(trial) {
      if (trial.factors.site === "site-1") return undefined;
      if (trial.factors.site === "site-2" && trial.factors.protocol === "h3") throw new SyntaxError("torn");
      return waterfallOf(trial);
    },
  });
  expect(page.match(/class="fall"/g)).toHaveLength(3);
  expect(page.match(/href="#load-/g)).toHaveLength(2);
  expect(page).toContain("There is none for 1 site");
  expect(page).not.toMatch(/<i>|images\/<b>|NaN/);
});

test("a run in which every trial failed still has a report", async () => {
  const input = siteInput(siteStudy({ site: siteNames(3) }), () => "refused");
  expect(terminalOf(input) + (await renderHtml(input))).not.toMatch(/NaN|undefined|Infinity/);
});

test("100 sites of 900 objects on two links stay under 10 MB, and the page says what it left out", async () => {
  const study = siteStudy({ site: [groupOf("all", siteNames(100))], link: ["100mbit", "1gbit"] });
  const screenshotJpeg = new Uint8Array(20_000).fill(0xd8).fill(0xff, 0, 1);
  const page = await renderHtml({
    ...siteInput(study, planted()),
    waterfallOf: (trial) => ({
      ...waterfallOf({ ...trial, metrics: { ...trial.metrics, objectCount: 900 } }),
      screenshotJpeg,
    }),
  });
  expect(Buffer.byteLength(page)).toBeLessThan(10e6);
  expect(page.match(/class="fall"/g)).toHaveLength(400);
  expect(page.match(/<img /g)).toHaveLength(100);
  expect(page).toMatch(/the \d+ longest of 900 requests/);
}, 60_000);
