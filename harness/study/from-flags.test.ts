import { describe, expect, it } from "vitest";
import { type StudyOptions, studyFromFlags } from "./from-flags.js";
import { refusalOf } from "./refusal.fixture.js";
import { testSchema, testStudy } from "./schema.fixture.js";
import type { Study } from "./study.js";

type Factors = Record<string, string>;
const study = (factors: Factors = {}, options: StudyOptions = {}, set: string[] = []): Study =>
  studyFromFlags(testSchema, { factors, options, set });
const sizes = (count: number): string => Array.from({ length: count }, (_, index) => `${index + 1}kB`).join();

describe("factors", () => {
  it("take their defaults, without those that no cell has", () => {
    expect(study({}, { seed: "1" })).toStrictEqual(testStudy());
    expect(study({ client: "curl,firefox" }).factors["browser-download"]).toEqual(["manager"]);
  });

  it("are swept by a comma list, in canonical spelling", () => {
    expect(study({ link: "1000Mbps, 0.2 Gbit/s" }).factors.link).toEqual(["1gbit", "200mbit"]);
  });

  it.each(["<b>x</b>", "=SUM(A1)", 'it\'s "so"', "光纤", "__proto__", "a\\b"])(
    "keep the name %s as text",
    (name) => {
      expect(study({ link: `${name}=1Gbps` }).factors.link).toEqual([{ name, sets: { link: "1gbit" } }]);
    },
  );

  it("read an escaped comma as part of a name", () => {
    expect(study({ link: "a\\,b=1gbit,2gbit" }).factors.link).toEqual([
      { name: "a,b", sets: { link: "1gbit" } },
      "2gbit",
    ]);
  });

  it("may be set, swept and compared under a dotted name", () => {
    const result = study({ client: "curl,chromium" }, { compare: "chromium.build" }, [
      "chromium.build=full,headless-shell",
    ]);
    expect([result.compare, result.factors["chromium.build"]]).toEqual([
      "chromium.build",
      ["full", "headless-shell"],
    ]);
  });

  it.each<[Factors, string[], string]>([
    [{ client: "crul" }, [], '--client: unknown client "crul"\nDid you mean "curl"?'],
    [{ size: "0MB" }, [], '--size: "0MB" is zero'],
    [{ link: "1gbit," }, [], "a level of link is empty"],
    [{ link: " =1gbit" }, [], "name is empty"],
    [{ link: "a\nb=1gbit" }, [], "control character"],
    [{ link: "a=1gbit,a=2gbit" }, [], '"a" names two things: link 1gbit, and link 2gbit'],
    [{ protocol: "h2=h3" }, [], '"h2" names two things'],
    [{ "browser-download": "fetch" }, [], "matches no cell: it needs a browser"],
    [{}, ["chromium.build=full"], 'chromium.build "full" matches no cell'],
    [{}, ["chromium.biuld=full"], 'Did you mean "chromium.build"?'],
    [{}, ["chromium.build"], 'has no "="'],
    [{ size: "1MB" }, ["size=2MB"], "size is given twice"],
    [{ client: "firefox", parallel: "8" }, [], "no cell of this study can be run\nfirefox opens at most 6"],
  ])("refuse %j %j", (factors, set, message) => {
    expect(refusalOf(() => study(factors, {}, set))).toContain(message);
  });
});

describe("options", () => {
  it("are read into fractions, seconds and lists", () => {
    const options = {
      margin: "5%",
      maxTime: "2min",
      failOn: "worse, undecided,worse",
      metric: "socketDrops",
      seed: "0",
    };
    expect(study({}, options)).toMatchObject({
      margin: 0.05,
      maxTimeS: 120,
      failOn: ["worse", "undecided"],
      metric: ["socketDrops"],
      seed: 0,
    });
  });

  it("cap a precision at 50 rounds, or at the rounds given", () => {
    expect(study({}, { precision: "2%" })).toMatchObject({ precision: 0.02, rounds: 50 });
    expect(study({}, { precision: "2%", rounds: "5" }).rounds).toBe(5);
  });

  it("allow comparing a factor with one level", () =>
    expect(study({}, { compare: "size" }).compare).toBe("size"));

  it.each<[StudyOptions, string]>([
    [{ rounds: "0" }, '--rounds: "0" is zero'],
    [{ rounds: "4", precision: "2%" }, "at least 5"],
    [{ precision: "0%" }, "zero"],
    [{ margin: "100%" }, "below 100%"],
    [{ maxTime: "10" }, '--max-time: "10" is ambiguous'],
    [{ metric: "goodput" }, 'Did you mean "goodputMbps"?'],
    [{ failOn: "worst" }, '--fail-on: unknown verdict "worst"\nDid you mean "worse"?'],
    [{ failOn: "" }, "unknown verdict"],
    [{ compare: "clint" }, 'Did you mean "client"?'],
    [{ title: "\u001b[2J" }, "control character"],
  ])("refuse %j", (options, message) => expect(refusalOf(() => study({}, options))).toContain(message));
});

describe("the seed", () => {
  it("follows from what is measured, not from how it was typed", () => {
    const { seed } = study({ link: "1gbit", client: "curl" });
    expect(study({ client: "CURL", link: "1000Mbps" }, { title: "again" }).seed).toBe(seed);
    expect(study({ link: "2gbit" }).seed).not.toBe(seed);
  });
});

describe("the limit of 100,000 trials", () => {
  it("is inclusive, and counts only the cells that exist", () => {
    const factors = { client: "curl,firefox", "browser-download": "manager,fetch,fetch,fetch" };
    const cells = 2 * (1 + 4);
    expect(study(factors, { rounds: String(100_000 / cells) }).rounds).toBe(10_000);
    expect(refusalOf(() => study(factors, { rounds: "10001" }))).toContain("10 cells x 10,001 rounds");
  });

  it("refuses a product that no memory would hold", () => {
    const factors = {
      size: sizes(2000),
      link: Array(2000).fill("1gbit").join(),
      parallel: Array(2000).fill("1").join(),
    };
    expect(refusalOf(() => study(factors))).toContain("16,000,000,000 cells");
  });
});
