import { expect, test } from "vitest";
import {
  groupOf,
  noisyLoads,
  siteInput,
  siteNames,
  siteSchema,
  siteStudy,
} from "../report/across.fixture.js";
import { inputOf, type Outcome, runOf } from "../report/report.fixture.js";
import { planStudy } from "../study/planning.js";
import { testStudy } from "../study/schema.fixture.js";
import type { Study } from "../study/study.js";
import { spreadsOf } from "./across.js";
import { distributionOf } from "./distribution.js";
import { Observations } from "./observations.js";
import type { Spread } from "./summary.js";

function loadTimes(factors: Study["factors"], outcome: Outcome = noisyLoads(1, 0.01)): Spread[] {
  return (siteInput(siteStudy(factors), outcome).summary.across ?? []).filter(
    ({ metric }) => metric === "pltMs",
  );
}

const namesIn = ({ members }: Spread): string[] => members.map(({ name }) => name);

test("the distribution of 1, 2, 4 and 8 has the figures of arithmetic", () => {
  expect(distributionOf([8, 1, 4, 2], 0.05)).toMatchObject({
    count: 4,
    mean: 3.75,
    geometricMean: expect.closeTo(Math.sqrt(8)),
    // In octaves: 1.5 ± 3.182 × 0.6455.
    ci95: [expect.closeTo(2 ** -0.554, 2), expect.closeTo(2 ** 3.554, 1)],
    median: 3,
    p10: expect.closeTo(1.3),
    p90: expect.closeTo(6.8),
    min: 1,
    max: 8,
  });
});

test("single sites and members of groups stand together, each once, for each link", () => {
  const spreads = loadTimes({ site: [groupOf("g", ["a", "b"]), "b", "c", "c"], link: ["100mbit", "1gbit"] });
  expect(spreads.map(({ factors }) => factors.link)).toEqual(["100mbit", "1gbit"]);
  for (const spread of spreads) expect(namesIn(spread)).toEqual(["a", "b", "c"]);
});

test("another factor's copies stay apart", () => {
  const spreads = loadTimes({ site: ["a", "a", "b"], link: ["1gbit", "1gbit"] });
  expect(spreads.map((spread) => [spread.factors.repeat, ...namesIn(spread)])).toEqual([
    ["0", "a", "b"],
    ["1", "a", "b"],
  ]);
});

test("different sites of one name are told apart", () => {
  const spreads = loadTimes({ site: [{ name: "a", sets: { site: "other" } }, groupOf("g", ["a"])] });
  expect(spreads.map(namesIn)).toEqual([["a", "g/a"]]);
});

test("a site is pooled over a group of traces, and two groups are refused", () => {
  const link = [groupOf("drives", ["10mbit", "20mbit", "30mbit"], "link", "trace")];
  expect(loadTimes({ site: ["a", "b"], link })[0]?.members).toMatchObject([
    { name: "a", unit: "trace", n: 3 },
    { name: "b", unit: "trace", n: 3 },
  ]);
  expect(() => loadTimes({ site: [groupOf("g", ["a"])], link })).toThrow(/both groups/);
});

test("there is no distribution where sites are compared, and no list for other schemas", () => {
  const study = siteStudy({ site: ["a", "b"] }, { compare: "site" });
  expect(siteInput(study, noisyLoads(1, 0.01)).summary.across).toEqual([]);
  expect(inputOf(runOf(testStudy())).summary).not.toHaveProperty("across");
});

test("pairs that differ by over 1% in bytes are named, by round or by site", () => {
  const outcome: Outcome = ({ site, protocol }, round) => ({
    pltMs: 100,
    bodyBytes: protocol === "h2" ? 1000 : site === "b" && round === 2 ? 800 : 995,
  });
  const { summary } = siteInput(siteStudy({ site: [groupOf("g", ["a", "b"])] }), outcome);
  const [spread] = summary.across ?? [];
  expect(summary.comparisons[0]?.warnings[0]).toMatch(/1 of 10 pairs .* bodyBytes \(page b by 20.0%\)/);
  expect(spread?.pooled.warnings[0]).toContain("site b by 20.0%");
  expect(spread?.members[0]?.warnings).toEqual([]);
  expect(spread?.members[1]?.warnings[0]).toContain("round 2 by 20.0%");
  expect(spread?.members[1]?.mismatches).toEqual([{ metric: "bodyBytes", pairs: 1, largest: 0.2 }]);
});

/** The sites that each of many seeded studies of 100 sites and 5 rounds singles out. */
function simulate(studies: number, noise: number, ratioOf?: (site: string) => number): string[][] {
  const schema = { ...siteSchema, metrics: siteSchema.metrics.slice(0, 1) };
  const study = siteStudy({ site: [groupOf("all", siteNames(100))] });
  const plan = planStudy(study, schema);
  const outcome = noisyLoads(7, noise, ratioOf);
  const { trials } = runOf(study, outcome, schema);
  const loads = trials.map((trial) => ({
    trial,
    settings: { ...trial.factors, site: trial.factors.page ?? "" },
  }));
  return Array.from({ length: studies }, () => {
    const seen = new Observations(
      loads.map(({ trial, settings }) => ({
        ...trial,
        metrics: outcome(settings, 0, {}) as Record<string, number>,
      })),
    );
    return (spreadsOf(study, plan, schema, seen)[0]?.members ?? [])
      .filter(({ correctedVerdict }) => correctedVerdict === "worse" || correctedVerdict === "better")
      .map(({ name }) => name);
  });
}

// 5% of 400 is 20, with a standard deviation of 4.4.
test.each([0.005, 0.05])(
  "with noise of %d, about 5%% of A/A studies at most single out a site",
  (noise) => {
    expect(simulate(400, noise).filter((names) => names.length > 0).length).toBeLessThanOrEqual(29);
  },
  60_000,
);

test("a site that is 30% slower is found under 2% of noise", () => {
  const found = simulate(100, 0.02, (site) => (site === "site-42" ? 1.3 : 1));
  expect(found.filter((names) => names.includes("site-42")).length).toBeGreaterThanOrEqual(95);
}, 60_000);
