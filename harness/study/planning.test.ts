import { describe, expect, it } from "vitest";
import { countCells } from "./cells.js";
import { cellKey, type Plan } from "./plan.js";
import { planStudy } from "./planning.js";
import { refusalOf } from "./refusal.fixture.js";
import { testSchema, testStudy } from "./schema.fixture.js";
import type { Study } from "./study.js";

const plan = (factors: Study["factors"], compare = "protocol"): Plan =>
  planStudy(testStudy(factors, { compare }), testSchema);
const sides = ({ pairs, compare }: Plan): string[] =>
  pairs.map(({ baseline, candidate }) => `${baseline.factors[compare]}>${candidate.factors[compare]}`);

const browsers = {
  client: ["curl", "chromium", "firefox"],
  "browser-download": ["manager", "fetch"],
  "chromium.build": ["headless-shell", "full"],
};
const { link: _link, size: _size, ...others } = testStudy().factors;
const networks: Study["factors"] = {
  ...others,
  network: [
    { name: "slow", sets: { link: "30mbit", size: "1MB" } },
    { name: "fast", sets: { link: "1gbit", size: "1GB" } },
  ],
};

describe("cells", () => {
  it("are the product of the levels", () => {
    expect(plan({ link: ["1gbit", "2gbit", "3gbit"], size: ["1MB", "2MB"] }).cells).toHaveLength(3 * 2 * 2);
  });

  it("lack a factor that does not apply, without being doubled by it", () => {
    const { cells } = plan(browsers);
    const expected = 2 * (1 + 2 * 2 + 2);
    expect(new Set(cells.map(({ factors }) => cellKey(factors))).size).toBe(expected);
    expect(cells).toHaveLength(expected);
    expect(countCells(testStudy(browsers).factors, testSchema, 1000)).toBe(expected);
    expect(cells[0]?.settings).not.toHaveProperty(["browser-download"]);
  });

  it("show a level's name and run its settings", () => {
    const [cell] = plan({ link: [{ name: "office", sets: { link: "200mbit" } }] }).cells;
    expect([cell?.factors.link, cell?.settings.link]).toEqual(["office", "200mbit"]);
  });

  it("show the factors that a named level sets", () => {
    const [cell] = planStudy({ ...testStudy(), factors: networks }, testSchema).cells;
    expect(cell?.factors).toMatchObject({ network: "slow", link: "30mbit", size: "1MB" });
    expect(cell?.settings).not.toHaveProperty("network");
  });

  it("stay distinct when several factors repeat a level", () => {
    const { cells } = plan({ protocol: ["h2", "h2"], size: ["1MB", "1MB"] });
    expect(cells.map(({ factors }) => factors.repeat)).toEqual(["0.0", "0.1", "1.0", "1.1"]);
  });

  it("are listed with the reason, and unpaired, when unsupported", () => {
    const result = plan({ client: ["curl", "firefox"], parallel: ["8"] }, "client");
    expect(result.cells.map(({ factors }) => factors.client)).toEqual(["curl", "curl"]);
    expect(result.unsupported.map(({ reason }) => reason)).toEqual(
      Array(2).fill("firefox opens at most 6 connections"),
    );
    expect(result.pairs).toEqual([]);
  });

  it("do not depend on what is compared", () => {
    for (const compare of Object.keys(browsers))
      expect(plan(browsers, compare).cells).toEqual(plan(browsers).cells);
  });
});

describe("pairs", () => {
  it("set each further level against the first", () => {
    const result = plan({ protocol: ["h3"], link: ["2gbit", "1gbit", "3gbit"] }, "link");
    expect(sides(result)).toEqual(["2gbit>1gbit", "2gbit>3gbit"]);
    expect(result.pairs[0]?.factors).not.toHaveProperty("link");
  });

  it("are absent with one level", () => expect(plan({ protocol: ["h3"] }).pairs).toEqual([]));

  it("make an A/A test of a level given twice", () => {
    const [pair, ...rest] = plan({ protocol: ["h2", "h2"] }).pairs;
    expect([pair?.baseline.factors.repeat, pair?.candidate.factors.repeat, rest]).toEqual(["0", "1", []]);
    expect(pair?.factors).not.toHaveProperty("repeat");
  });

  it("name the repeat only where they would otherwise read the same", () => {
    const repeats = (result: Plan): unknown[] => result.pairs.map(({ factors }) => factors.repeat);
    expect(repeats(plan({ protocol: ["h2", "h2", "h3"] }))).toEqual([undefined, undefined]);
    expect(repeats(plan({ protocol: ["h2", "h3", "h3"] }))).toEqual(["0", "1"]);
    expect(repeats(plan({ size: ["1MB", "1MB"] }))).toEqual(["0", "1"]);
  });

  it("match on the factors that both sides have, and show those of one side", () => {
    const { pairs } = plan({ ...browsers, protocol: ["h3"], client: ["chromium", "firefox"] }, "client");
    expect(pairs).toHaveLength(2 * 2);
    for (const { factors, baseline, candidate } of pairs) {
      expect(candidate.factors["browser-download"]).toBe(baseline.factors["browser-download"]);
      expect(factors["chromium.build"]).toBe(baseline.factors["chromium.build"]);
    }
  });

  it("leave out the cells that lack the compared factor", () => {
    expect(sides(plan({ ...browsers, protocol: ["h3"] }, "chromium.build"))).toEqual(
      Array(2).fill("headless-shell>full"),
    );
  });

  it("leave aside what the compared named levels set", () => {
    const result = planStudy({ ...testStudy(), factors: networks, compare: "network" }, testSchema);
    expect(sides(result)).toEqual(["slow>fast", "slow>fast"]);
    expect(Object.keys(result.pairs[0]?.factors ?? {})).toEqual([
      "client",
      "server",
      "protocol",
      "parallel",
      "tuning",
    ]);
  });

  it("are refused for a factor that the study cannot compare", () => {
    expect(refusalOf(() => plan({}, "protcol"))).toContain('Did you mean "protocol"?');
    expect(refusalOf(() => plan({}, "toString"))).toContain("unknown factor");
    expect(refusalOf(() => plan({}, "chromium.build"))).toContain("It needs the client chromium.");
    const study = { ...testStudy(), factors: networks, compare: "link" };
    expect(refusalOf(() => planStudy(study, testSchema))).toContain('Compare "network".');
  });
});
