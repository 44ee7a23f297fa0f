import { expect, it } from "vitest";
import type { Run } from "../results/run.js";
import { testStudy } from "../study/schema.fixture.js";
import { nodesIn, parsedMarkdown, shownText, tablesIn } from "./markdown.fixture.js";
import { MOST_CHARACTERS, renderMarkdown } from "./markdown.js";
import { inputOf, lifelike, type Outcome, reportSchema, runOf } from "./report.fixture.js";

const halved: Outcome = ({ protocol }) => ({ goodputMbps: protocol === "h2" ? 900 : 450 });

function written(run: Run): string {
  return renderMarkdown(run, inputOf(run).summary, reportSchema);
}

it("gives the finding, and a table with each side's mean, the change, its interval and the verdict", () => {
  const markdown = written(runOf(testStudy(), halved));
  const finding = nodesIn(parsedMarkdown(markdown)).filter(({ type }) => type === "strong");
  expect(finding.map(shownText)).toEqual([expect.stringMatching(/^On goodput, HTTP\/3 is worse/)]);
  expect(tablesIn(markdown)[0]?.slice(0, 2)).toEqual([
    ["metric", "HTTP/2", "HTTP/3", "change", "95% interval", "verdict"],
    ["goodput Mbit/s", "900", "450", "-50.0%", "[-50.0, -50.0]", "worse"],
  ]);
});

it("gives the stand-ins, the changed defaults folded away, the versions and the command", () => {
  const run = runOf(testStudy(), halved);
  const setup = { ...run.header.setup, standIns: ["A quota stood in for a clock."] };
  const markdown = written({ ...run, header: { ...run.header, setup } });
  expect(markdown).toContain("\n- A quota stood in for a clock.\n");
  expect(markdown).toMatch(/<details><summary>Defaults[^<]+<\/summary>[^<]+quic_gso on;[^<]+<\/details>/);
  expect(tablesIn(markdown).flat()).toContainEqual(["nginx", "1.28.0"]);
  expect(markdown).toMatch(/```sh\nquicgap download .*--rounds 5 .*\n```\n$/);
});

it("keeps a title and an error as text", () => {
  const text = "<img src=x> [a](b) *c* `d` | @octocat\n# e";
  const run = runOf(testStudy({}, { title: text }), (settings, round, factors) =>
    round === 1 ? text : halved(settings, round, factors),
  );
  const tree = parsedMarkdown(written(run));
  expect(shownText(tree).split(text.replace("\n", " "))).toHaveLength(3);
  expect(nodesIn(tree).filter(({ type }) => ["link", "emphasis", "inlineCode"].includes(type))).toEqual([]);
});

it("shows twelve of many comparisons, and says so", () => {
  const link = Array.from({ length: 30 }, (_, index) => `${index + 1}0mbit`);
  const markdown = written(runOf(testStudy({ link }, { rounds: 3 })));
  expect(tablesIn(markdown).filter(([head]) => head?.includes("verdict"))).toHaveLength(12);
  expect(markdown).toContain("the 12 clearest gaps of 30");
});

it("fits GitHub's limit whatever the texts, with its failures and its command, and says that it was cut", () => {
  const long = "@#".repeat(5000);
  const run = runOf(testStudy({}, { title: long }), (settings, round, factors) =>
    round === 1 ? long : lifelike(settings, round, factors),
  );
  const setup = { ...run.header.setup, unequal: Array(50).fill(long), standIns: Array(5).fill(long) };
  const markdown = written({ ...run, header: { ...run.header, setup } });
  expect(markdown.length).toBeLessThan(MOST_CHARACTERS);
  for (const part of ["### Failed trials", "### Repeat it", "was cut to fit"])
    expect(markdown).toContain(part);
});
