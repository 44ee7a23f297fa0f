import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { packagePath } from "../package-root.js";
import { BUILT_IN_LINKS, TRACE_KINDS } from "./built-in.js";
import { FIGURES } from "./synth/figures.js";
import { synthesise, syntheticFile } from "./synth/generate.js";
import { isTypical } from "./synth/measured.fixture.js";

const linkNamed = (name) => BUILT_IN_LINKS.find((link) => link.name === name);

function firstTypicalRecipes(kind) {
  const recipes = [];
  for (let seed = 1; recipes.length < 2; seed++) {
    const recipe = { kind, seed, durationS: FIGURES[kind].durationS };
    if (isTypical(synthesise(recipe), FIGURES[kind])) recipes.push(recipe);
  }
  return recipes;
}

describe.each(TRACE_KINDS)("the built-in %s", (kind) => {
  it("is the group of its two traces", () => {
    expect(linkNamed(kind).paths).toEqual([...linkNamed(`${kind}-1`).paths, ...linkNamed(`${kind}-2`).paths]);
  });

  it("holds what the first two typical seeds give", () => {
    const files = linkNamed(kind).paths.map((path) => readFileSync(path, "utf8"));
    expect(files).toEqual(firstTypicalRecipes(kind).map(syntheticFile));
  });

  it("has its RTT, queue and commands in the folder's index", () => {
    const { rttMs, queue } = linkNamed(kind);
    firstTypicalRecipes(kind).forEach(({ seed, durationS }, index) => {
      const command = `quicgap trace synth ${kind} --seed ${seed} --duration ${durationS}s`;
      expect(readFileSync(packagePath("traces", "README.md"), "utf8").replace(/ +/g, " ")).toContain(
        `| \`${kind}-${index + 1}.csv\` | ${rttMs} ms | ${queue} | \`${command}\` |`,
      );
    });
  });
});

it("calls every built-in trace synthetic, and no constant link", () => {
  for (const link of BUILT_IN_LINKS) {
    expect(link.synthetic).toBe("paths" in link);
    expect(link.help.includes("synthetic")).toBe(link.synthetic);
  }
});
