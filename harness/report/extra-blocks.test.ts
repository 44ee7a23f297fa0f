import { expect, it } from "vitest";
import type { Run } from "../results/run.js";
import type { Trial } from "../results/trial.js";
import type { Exhibit, FlameExhibit } from "../study/exhibit.js";
import { trialId } from "../study/rounds.js";
import { testStudy } from "../study/schema.fixture.js";
import type { Study } from "../study/study.js";
import { boxesOf, flameGraph } from "./charts/flame-graph.js";
import { extrasOf } from "./extra-blocks.js";
import { renderHtml } from "./html.js";
import { outlineOf } from "./outline.js";
import { inputOf, reportSchema, runOf } from "./report.fixture.js";
import { renderTerminal } from "./terminal.js";

function profiled(
  factors: Study["factors"],
  rest: Partial<Study> = {},
  change = (trial: Trial) => trial,
): Run {
  const run = runOf(testStudy(factors, { rounds: 1, profile: true, ...rest }));
  const extra = run.trials.map((trial) =>
    change({ ...trial, purpose: "profile", id: trialId(trial, 1, "profile") }),
  );
  return { ...run, trials: [...run.trials, ...extra.reverse()] };
}

function exhibitsOf({ factors }: Trial): Exhibit[] {
  const quic = factors.protocol === "h3";
  const rows = [
    { label: "read", unit: "", value: quic ? 1 : 500, minor: quic },
    { label: "futex", unit: "", value: 2, minor: true },
    ...(quic ? [{ label: "<recvmsg>", unit: "", value: 7000 }] : []),
  ];
  return [
    { kind: "table", title: "Calls", rows },
    { kind: "flame", title: "CPU", stacks: [[["main", "</svg><script>"], 3]] },
  ];
}

const blocksOf = (run: Run, limit = 9, reader = exhibitsOf) =>
  extrasOf(outlineOf(run, inputOf(run).summary, reportSchema), reader, limit);

it("sets compared cells side by side, baseline first, without the rows that are minor in all", () => {
  const { blocks } = blocksOf(profiled({ client: ["curl", "chromium"] }));
  expect(blocks.map(({ title }) => title)).toEqual(["Profile: curl", "Profile: chromium"]);
  expect(blocks[0]?.columns.map(({ name }) => name)).toEqual(["HTTP/2", "HTTP/3"]);
  expect(blocks[0]?.tables[0]?.rows).toEqual([
    { label: "read", unit: "", values: [500, 1] },
    { label: "<recvmsg>", unit: "", values: [null, 7000] },
  ]);
});

it("repeats the baseline where a comparison is too wide for one table", () => {
  const run = profiled(
    { protocol: ["h3"], link: ["1", "2", "3", "4", "5"].map((n) => `${n}gbit`) },
    { compare: "link" },
  );
  const names = blocksOf(run).blocks.map(({ columns }) => columns.map(({ name }) => name[0]).join(""));
  expect(names).toEqual(["1234", "15"]);
});

it("reads the evidence of no more trials than it shows, and says what it left out", () => {
  let read = 0;
  const { leftOut } = blocksOf(profiled({ link: ["1gbit", "2gbit", "3gbit"] }), 2, (trial) => {
    read++;
    return exhibitsOf(trial);
  });
  expect([read, leftOut]).toEqual([4, ["These are the first 2 profiles of 3."]]);
});

it("draws the tables in both formats and the flame graphs in the report, with names as text", async () => {
  const input = { ...inputOf(profiled({})), exhibitsOf };
  expect(renderTerminal(input.run, input.summary, input.schema, exhibitsOf)).toMatch(/<recvmsg> +- +7,000\n/);
  const page = await renderHtml(input);
  expect(page.match(/<div class="flame">/g)).toHaveLength(2);
  expect(page).toContain("&lt;recvmsg&gt;");
  expect(page).not.toMatch(/<script| style=/);
});

it("says why a column is empty", () => {
  const run = profiled({}, {}, (trial) =>
    trial.factors.protocol === "h3"
      ? { ...trial, status: "failed", error: "it stalled" }
      : { ...trial, absent: { stageNs: "no root" } },
  );
  const schema = {
    ...reportSchema,
    extraMetrics: { profile: [{ name: "stageNs", title: "", unit: "", help: "" }] },
  };
  expect(renderTerminal(run, inputOf(run).summary, schema)).toContain(
    "  HTTP/2: no root\n  HTTP/3: the trial failed: it stalled\n",
  );
});

it("puts a callee's box on its caller's, as wide as its samples", () => {
  const { boxes } = boxesOf([
    [["t", "b"], 3],
    [["t", "a", "x"], 2],
    [["t"], 5],
  ]);
  expect(
    Object.fromEntries(boxes.map(({ name, depth, from, samples }) => [name, [depth, from, samples]])),
  ).toEqual({
    t: [0, 0, 10],
    a: [1, 0, 2],
    x: [2, 0, 2],
    b: [1, 2, 3],
  });
});

it("keeps a flame graph small, however deep the stacks and long the names", () => {
  const stacks: FlameExhibit["stacks"] = Array.from({ length: 200 }, (_, index) => [
    Array(300).fill(`${index}`.padEnd(500, "x")),
    1,
  ]);
  expect(flameGraph({ kind: "flame", title: "", stacks }, "").source.length).toBeLessThan(200e3);
});
