import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { type StudyOverrides, studyFromFile } from "./from-file.js";
import { studyFromFlags } from "./from-flags.js";
import { refusalOf } from "./refusal.fixture.js";
import { testSchema } from "./schema.fixture.js";
import type { Study } from "./study.js";

const folder = mkdtempSync(join(tmpdir(), "quicgap-study-"));
const path = join(folder, "study.yaml");
const none: StudyOverrides = { options: {}, set: [] };
afterAll(() => rmSync(folder, { recursive: true }));

function read(content: string | Buffer, overrides: StudyOverrides = none): Study {
  writeFileSync(path, content);
  return studyFromFile(path, [testSchema], overrides);
}

/** The first of the lines is the file's third. */
const withFactors = (...lines: string[]): string => `workload: download\nfactors:\n  ${lines.join("\n  ")}\n`;
const sample = `${withFactors("client: [curl, chromium]", "link:", "  - 200mbit", "  - büro: 1Gbps", "chromium.build: full")}fail-on: worse\nrounds: 8\n`;
const asFlags = studyFromFlags(testSchema, {
  factors: { link: "200mbit,büro=1gbit", client: "curl,chromium" },
  set: ["chromium.build=full"],
  options: { rounds: "8", failOn: "worse" },
});

describe("a study file", () => {
  const factors = { client: ["curl", "chromium"], link: ["200mbit", "büro=1gbit"], "chromium.build": "full" };

  it.each<[string, string | Buffer]>([
    ["as it is", sample],
    ["with a BOM and CRLF", `\ufeff${sample.replaceAll("\n", "\r\n")}`],
    ["with accents decomposed", sample.normalize("NFD")],
    ["indented with no-break spaces", sample.replaceAll("  ", "\u00a0\u00a0")],
    ["with CR", sample.replaceAll("\n", "\r")],
    ["in UTF-16LE", Buffer.from(`\ufeff${sample}`, "utf16le")],
    ["in UTF-16BE", Buffer.from(`\ufeff${sample}`, "utf16le").swap16()],
    ["in UTF-16 without a BOM", Buffer.from(sample, "utf16le")],
    ["between document marks", `# mine\n---\n${sample}---\n`],
    [
      "as JSON with tabs",
      JSON.stringify({ rounds: 8, failOn: ["worse"], workload: "download", factors }, null, "\t"),
    ],
  ])("equals its flags, seed included, %s", (_form, content) => expect(read(content)).toStrictEqual(asFlags));

  it("keeps scalars as they were written", () => {
    const study = read(
      `${withFactors("link: {off: 1gbit, 1.10: 2gbit, 010: 3gbit, 1e3: 4gbit, null: 5gbit}")}title: 1.10\nseed: 010`,
    );
    expect(study.factors.link).toMatchObject(["off", "1.10", "010", "1e3", "null"].map((name) => ({ name })));
    expect([study.title, study.seed]).toEqual(["1.10", 10]);
  });

  it("gives way to flags", () => {
    const study = read(sample, { options: { rounds: "3" }, set: ["link=5gbit"] });
    expect([study.rounds, study.factors.link, study.failOn]).toEqual([3, ["5gbit"], ["worse"]]);
  });

  it("may reuse a value through an alias", () => {
    expect(read(withFactors("link: {a: &rate 2gbit, b: *rate}")).factors.link?.[1]).toEqual({
      name: "b",
      sets: { link: "2gbit" },
    });
  });
});

describe("named levels", () => {
  it("set several factors, taking the default for one that only a sibling sets", () => {
    const { factors } = read(
      withFactors("network:", "  4g: {size: 1MB, link: 30Mbps}", "  lan: {link: 2gbit}"),
    );
    expect(factors.network).toEqual([
      { name: "4g", sets: { size: "1MB", link: "30mbit" } },
      { name: "lan", sets: { size: "100MB", link: "2gbit" } },
    ]);
    expect(factors).not.toHaveProperty("link");
  });

  it("take no default that does not apply to them", () => {
    const { factors } = read(
      withFactors("client:", "  - curl", "  - big: {client: chromium, chromium.build: full}"),
    );
    expect(factors.client).toEqual([
      "curl",
      { name: "big", sets: { client: "chromium", "chromium.build": "full" } },
    ]);
  });

  it("are compared when they set the factor that usually is", () => {
    expect(
      read(withFactors("stack: {old: {protocol: h2}, new: {protocol: h3, tuning: stock}}")).compare,
    ).toBe("stack");
  });
});

describe("a broken file", () => {
  const bomb = Array.from(
    { length: 12 },
    (_, n) => `a${n + 1}: &a${n + 1} [${Array(10).fill(`*a${n}`).join(", ")}]`,
  );

  it.each<[string, string | Buffer, number, string]>([
    ["a misspelt key", "workload: download\nround: 5", 2, 'Did you mean "rounds"?'],
    ["a misspelt workload", "\nworkload: downlaod", 2, 'Did you mean "download"?'],
    ["no workload", "rounds: 5", 1, 'no "workload"'],
    ["a factor at the top", "workload: download\nsize: 1MB", 2, 'indent it under "factors:"'],
    ["an option among the factors", withFactors("rounds: 5"), 3, "belongs at the top level"],
    ["a misspelt factor", withFactors("size: 1MB", "lnik: 1gbit"), 4, 'Did you mean "link"?'],
    ["a nested dotted name", withFactors("chromium:", "  build: full"), 3, 'Did you mean "chromium.build"?'],
    ["a bad level", withFactors("link:", "  - 1gbit", "  - 1000"), 5, '"1000" is ambiguous'],
    ["a comma string", withFactors("client: curl,chromium"), 3, "write a list"],
    ["a comma string of names", withFactors("link: a=1gbit,b=2gbit"), 3, "write a list"],
    ["no value", withFactors("size:"), 3, "has no value"],
    ["no levels", withFactors("size: []"), 3, "has no levels"],
    ["a list for one value", "workload: download\nrounds: [1, 2]", 2, "takes one value"],
    ["a factor set twice", withFactors("link: 1gbit", "net: {a: {link: 2gbit}}"), 4, 'set by both "link"'],
    [
      "a setting for no cell",
      withFactors("x: {a: {client: curl, chromium.build: full}}"),
      3,
      "matches no cell",
    ],
    ["a missing setting", withFactors("x:", "  a: {protocol: h3}", "  b: {}"), 5, '"b" must set protocol'],
    ["a reserved name", withFactors("repeat: {a: {size: 1MB}}"), 3, "cannot be a factor"],
    ["too many trials", "workload: download\nrounds: 1e9", 2, "limit is 100,000 trials"],
    ["a tab", "workload: download\nfactors:\n\tsize: 1MB", 3, "Indent with spaces"],
    ["a no-break space", "workload:\u00a0download\nrounds: 5", 1, "no-break space"],
    ["an open bracket", withFactors("size: [1MB, 2MB", "link: 1gbit"), 3, "never closed"],
    ["an open quote", 'workload: download\ntitle: "mine\nrounds: 5\n', 2, "never closed"],
    ["uneven indenting", `${withFactors("size: [1MB]")} link: 1gbit`, 4, "not valid YAML"],
    ["a missing comma in JSON", '{\n"workload": "download"\n"rounds": 5\n}', 3, "not valid YAML"],
    ["a duplicate key", withFactors("size: 1MB", "size: 2MB"), 4, 'duplicate key "size"'],
    ["both spellings of a key", "workload: download\nfailOn: worse\nfail-on: better", 3, "duplicate key"],
    ["two documents", "workload: download\n---\nworkload: download", 2, "second document"],
    ["a tag", "workload: download\ntitle: !!js/function f", 2, "has no meaning here"],
    ["a merge key", withFactors("link:", "  <<: {link: 1gbit}"), 4, "merge keys"],
    ["an alias bomb", ["a0: &a0 x", ...bomb].join("\n"), 6, "aliases expand"],
    ["an alias of itself", "factors: &a [*a]", 1, "no finished anchor"],
    ["deep nesting", `factors: ${"[".repeat(50)}${"]".repeat(50)}`, 1, "nested"],
    ["prose", "just some words", 1, "not a study"],
    ["binary data", Buffer.from([0x7f, 0x45, 0x4c, 0x46, 2, 1, 1, 0]), 1, "binary data"],
    [
      "a legacy encoding",
      Buffer.from("workload: download\ntitle: büro", "latin1"),
      2,
      "Save the file as UTF-8",
    ],
  ])("is refused at its line for %s", (_fault, content, line, cause) => {
    const refusal = refusalOf(() => read(content));
    expect(refusal).toContain(`${path}, line ${line}: `);
    expect(refusal).toContain(cause);
  });

  it("is refused when empty, too large, missing or a folder", () => {
    expect(refusalOf(() => read("# nothing\n"))).toContain(`${path}: the study file is empty`);
    expect(refusalOf(() => read("#".repeat(1_000_001)))).toContain("limit is 1 MB");
    expect(refusalOf(() => studyFromFile(join(folder, "gone"), [testSchema], none))).toContain(
      "no such file",
    );
    expect(refusalOf(() => studyFromFile(folder, [testSchema], none))).toContain("it is a folder");
  });
});
