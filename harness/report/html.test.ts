import { createHash } from "node:crypto";
import { expect, it, vi } from "vitest";
import type { Run } from "../results/run.js";
import { testStudy } from "../study/schema.fixture.js";
import { renderHtml } from "./html.js";
import { inputOf, lifelike, runOf } from "./report.fixture.js";

const rendered = (run: Run): Promise<string> => renderHtml(inputOf(run));

function section(page: string, id: string): string {
  return page.match(new RegExp(`<section id="${id}">.*?</section>`, "s"))?.[0] ?? "";
}

const count = (text: string, part: string): number => text.split(part).length - 1;
const dots = (page: string): number =>
  count(section(page, "charts").replace(/<path[^>]* opacity="0.55"/g, "<dot"), "<dot");

const sweep = await rendered(runOf(testStudy({ client: ["curl", "chromium"], link: ["200mbit", "1gbit"] })));

it("opens with the finding", () => {
  expect(sweep).toMatch(
    /<h1 id="finding">On goodput, HTTP\/3 is worse than HTTP\/2 in 1 of 4 [^<]*chromium, 1 Gbit\/s\.</,
  );
});

it("draws a panel for each client in each chart, and a dot for each trial", () => {
  expect(count(section(sweep, "charts"), 'role="img"')).toBe(2 * 2);
  expect(dots(sweep)).toBe(2 * (2 * 2 * 2 * 5));
});

it("refers to nothing outside itself, and its policy allows only its own stylesheet", () => {
  const style = sweep.match(/<style>(.*)<\/style>/s)?.[1] ?? "";
  expect(sweep).toContain(
    `style-src &#39;sha256-${createHash("sha256").update(style).digest("base64")}&#39;`,
  );
  expect(sweep).toContain("default-src &#39;none&#39;");
  expect(sweep).not.toMatch(/<script| style=| src=|url\(|href="(?!#|data:,)/);
});

it("links only to sections that are there", () => {
  const targets = [...sweep.matchAll(/href="#([^"]*)"/g)].map(([, id]) => id ?? "");
  expect(targets.filter((id) => section(sweep, id) === "")).toEqual([]);
  expect(targets).not.toContain("failures");
});

it("gathers changed defaults by their file, ready to paste, with the stock value", () => {
  const tuning = section(sweep, "tuning");
  expect(tuning).toContain("<pre><code>quic_gso on;\nhttp3_stream_buffer_size 4m;</code></pre>");
  expect(tuning).toContain("stock: 64k");
});

it("states the versions and the command that repeats the run", () => {
  expect(section(sweep, "set-up")).toContain("140.0.1 (headless shell)");
  expect(section(sweep, "repeat")).toContain("quicgap download --rounds 5 --seed 1");
});

it("keeps what a user typed as text, in charts too", async () => {
  const typed = `<x-y a="'>]}\${1}`;
  const { link: _, ...factors } = testStudy().factors;
  const named = [typed, "__proto__"].map((name, index) => ({ name, sets: { link: `${index + 1}gbit` } }));
  const protocol = ["h2", { name: typed, sets: { protocol: "h3" } }];
  const study = { ...testStudy(), title: typed, factors: { ...factors, protocol, [typed]: named } };
  const run = runOf(study, (settings, round, levels) =>
    round === 1 ? typed : lifelike(settings, round, levels),
  );
  const page = await renderHtml({ ...inputOf(run), repeatCommand: typed });
  expect(page).not.toContain("<x-y");
  expect(section(page, "charts")).toMatch(/<text[^>]*>&lt;x-y/);
  expect(section(page, "charts")).toContain(">__proto__</text>");
  expect(section(page, "failures")).toContain(`raw/${run.trials[0]?.id}`);
});

it.each([
  ["no trial", { ...runOf(testStudy()), trials: [] }],
  ["only failures", runOf(testStudy(), () => "no answer")],
  ["one round", runOf(testStudy({}, { rounds: 1 }))],
  ["one cell", runOf(testStudy({ protocol: ["h3"] }))],
  ["only zeros", runOf(testStudy({}, { metric: ["socketDrops"] }), () => ({ socketDrops: 0 }))],
  ["an axis that is compared", runOf(testStudy({ size: ["1B", "1GB"] }, { compare: "size" }))],
])("shows no broken number in a run with %s", async (_, run) => {
  expect(await rendered(run)).not.toMatch(/NaN|undefined|Infinity|∞|\bnull\b|\[object/);
});

it("leaves the time series out where there is no raw evidence", async () => {
  expect(section(sweep, "time-series")).toContain("network process");
  const page = await renderHtml({ ...inputOf(runOf(testStudy())), seriesOf: () => [] });
  expect(section(page, "time-series")).toBe("");
});

it("caps a large run, says so, and reads the evidence of few trials", async () => {
  const levels = (length: number, unit: string): string[] =>
    Array.from({ length }, (_, index) => `${index + 1}${unit}`);
  const seriesOf = vi.fn(() => []);
  const run = runOf(testStudy({ link: levels(20, "mbit"), size: levels(13, "MB") }, { rounds: 3 }));
  const page = await renderHtml({ ...inputOf(run), seriesOf });
  expect(page).toContain("6 of 13 panels are shown. 16 of 20 levels of link are shown.");
  expect(page).toContain("24 clearest gaps of 260. For all of it, see summary.json and trials.csv.");
  expect(seriesOf).toHaveBeenCalledTimes(8 * 2);
});

it("thins the dots of a long run", async () => {
  const page = await rendered(runOf(testStudy({}, { rounds: 700 }), (_, round) => ({ goodputMbps: round })));
  expect(dots(page)).toBe(1200);
  expect(page).toContain("At most 600 trials of a cell are drawn");
});
