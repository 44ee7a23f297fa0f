import { expect, it } from "vitest";
import { logTicks, valueExtent } from "./scales.js";

it("starts at zero, so that a small gap looks small", () => {
  expect(valueExtent([980, 1000], [990])).toEqual({ type: "linear", domain: [0, 1050] });
});

it("is logarithmic where the means span widely, unless a value is zero", () => {
  expect(valueExtent([1, 1000], [1, 1000]).type).toBe("log");
  expect(valueExtent([0, 1, 1000], [1, 1000]).type).toBe("linear");
});

it("marks only the powers of ten on a long logarithmic axis", () => {
  expect(logTicks([15, 600])).toEqual([20, 50, 100, 200, 500]);
  expect(logTicks([0.05, 2000])).toEqual([0.1, 1, 10, 100, 1000]);
});
