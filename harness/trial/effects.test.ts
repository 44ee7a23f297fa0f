import { expect, test } from "vitest";
import { EvidenceBuffer } from "../results/evidence.js";
import { choiceFactor } from "../study/factor-kinds.js";
import { checkEffects, effectsFile } from "./effects.js";

const factors = ["fan", "lamp"].map((name) => ({
  ...choiceFactor({ name, help: "", defaults: [], choices: { on: "on", off: "off" } }),
  effect: (settings, evidence) => ({
    holds: evidence.text(name) === settings[name],
    seen: `it was ${evidence.text(name)}`,
  }),
}));

function evidenceOf(files) {
  const evidence = new EvidenceBuffer();
  for (const [name, text] of Object.entries(files)) evidence.add(name, text);
  return evidence;
}

test("what shows a level's effect is saved, and a factor that the cell lacks is not asked", () => {
  const evidence = evidenceOf({ fan: "on" });
  expect(checkEffects(factors, { fan: "on" }, evidence)).toBeNull();
  expect(effectsFile.read(evidence)).toEqual({ fan: "it was on" });
});

test("a level that took no effect is an objection", () => {
  expect(checkEffects(factors, { fan: "on", lamp: "on" }, evidenceOf({ fan: "on", lamp: "off" }))).toBe(
    "lamp=on took no effect: it was off",
  );
});
