import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { LIST_OPTIONS, SINGLE_OPTIONS } from "./draft.js";
import { studyFromFile } from "./from-file.js";
import { dashed, studyFromFlags } from "./from-flags.js";
import { repeatCommand, studyFileText } from "./restate.js";
import { testSchema, testStudy } from "./schema.fixture.js";
import type { Study } from "./study.js";

const folder = mkdtempSync(join(tmpdir(), "quicgap-restate-"));
afterAll(() => rmSync(folder, { recursive: true }));

function fromText(text: string): Study {
  writeFileSync(join(folder, "study.yaml"), text);
  return studyFromFile(join(folder, "study.yaml"), [testSchema], { options: {}, set: [] });
}

/** A real shell splits the line, and a real flag parser reads the words. */
function fromCommand(line: string): Study {
  const output = execFileSync("sh", ["-c", `quicgap() { printf '%s\\0' "$@"; }; ${line}`], { cwd: folder });
  const [workload, ...words] = output.toString().split("\0").slice(0, -1);
  expect(workload).toBe("download");
  const flags = testSchema.factors.map(({ name }) => name).filter((name) => !name.includes("."));
  const command = new Command()
    .exitOverride()
    .option("--set <setting>", "", (one, all: string[]) => [...all, one], []);
  for (const name of [...flags, ...SINGLE_OPTIONS, ...LIST_OPTIONS])
    command.option(`--${dashed(name)} <value>`);
  const options = command.parse(words, { from: "user" }).opts();
  const given = Object.entries(options).map(([name, value]) => [dashed(name), value]);
  const factors = Object.fromEntries(given.filter(([name]) => flags.includes(name)));
  return studyFromFlags(testSchema, { factors, set: options.set, options });
}

const pieces = [
  ..."\\,='\"`$#:-*&!|>%@?~;[]{}( \u2028\ufeff\u00a0é光😀",
  "$(echo x)",
  "<b>",
  ": ",
  " #",
  "---",
  "a b",
];
const name = fc
  .oneof(
    fc.constantFrom(
      "__proto__",
      "constructor",
      "<<",
      "null",
      "off",
      "010",
      "1.10",
      "7",
      "--help",
      "x".repeat(1100),
    ),
    fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 6 }),
    fc.string({ unit: "grapheme", minLength: 1, maxLength: 4 }),
  )
  .map((text) => text.trim().normalize("NFC"))
  .filter((text) => text !== "");
const names = fc.uniqueArray(name, { minLength: 1, maxLength: 3 });
const options = fc.record(
  {
    title: name,
    compare: fc.constantFrom("client", "size"),
    rounds: fc.constantFrom("5", "20"),
    precision: fc.constantFrom("7%", "0.35%"),
    margin: fc.constantFrom("0%", "1.1%"),
    metric: fc.constant(["socketDrops", "goodputMbps"]),
    failOn: fc.constant(["worse", "undecided"]),
    maxTime: fc.constantFrom("1.001s", "90min", "1100us"),
    seed: fc.maxSafeNat(),
  },
  { requiredKeys: [] },
);

const labelled = fc.tuple(names, names, options).map(([links, builds, rest]) => ({
  ...rest,
  factors: {
    client: ["curl", "chromium", "curl"],
    link: [...links.map((each, index) => ({ [each]: `${index + 1}.5gbit` })), "640Kibit"],
    "chromium.build": builds.map((each) => ({ [each]: "full" })),
  },
}));
const grouped = fc.tuple(name, names, name, options).map(([key, levels, client, rest]) => ({
  ...rest,
  factors: {
    client: ["curl", { [client]: { client: "chromium", "chromium.build": "full" } }],
    [key]: levels.map((each, index) => ({ [each]: [{ link: "30mbit" }, { tuning: "stock" }, {}][index] })),
  },
}));
const studyOf = (content: object): Study => fromText(JSON.stringify({ workload: "download", ...content }));

describe("a study's file", () => {
  it("reads back to an equal study, whatever its names", () => {
    const property = fc.property(fc.oneof(labelled, grouped), (content) => {
      const study = studyOf(content);
      expect(JSON.stringify(fromText(studyFileText(study)))).toBe(JSON.stringify(study));
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it("is written as a person would", () => {
    expect(studyFileText(testStudy())).toContain(
      "workload: download\nfactors:\n  client: curl\n  server: nginx\n  protocol: [h2, h3]\n",
    );
  });
});

describe("a study's command", () => {
  it("gives an equal study through a shell, whatever its names", () => {
    const property = fc.property(labelled, (content) => {
      const study = studyOf(content);
      const line = repeatCommand(study, testSchema);
      expect(line).not.toContain("\n");
      expect(fromCommand(line)).toStrictEqual(study);
    });
    fc.assert(property, { seed: 1, numRuns: 80 });
  });

  it("names every factor, the rounds and the seed", () => {
    expect(repeatCommand(testStudy(), testSchema)).toBe(
      "quicgap download --client curl --server nginx --protocol h2,h3 --size 100MB --parallel 1 --link 1gbit " +
        "--tuning fair --rounds 5 --seed 1",
    );
  });

  it("points to the study file where a level sets several factors", () => {
    const study = studyOf({ factors: { network: { slow: { link: "30mbit", size: "1MB" } } } });
    expect(repeatCommand(study, testSchema)).toBe("quicgap study study.yaml");
  });
});
