import { expect, it } from "vitest";
import { holm } from "./holm.js";

// Expected values are those of statsmodels 0.15: multipletests(p, method="holm").

it("keeps the claims before the first that fails its step", () => {
  expect(holm([0.01, 0.04, 0.03, 0.005], 0.05)).toEqual([true, false, false, true]);
  expect(holm([0.02, 0.02, 0.02], 0.05)).toEqual([false, false, false]);
});

it("keeps claims that Bonferroni's correction would lose", () => {
  expect(holm([0.04, 0.012, 0.016, 0.024], 0.05)).toEqual([true, true, true, true]);
});
