import { expect, it } from "vitest";
import { changeInWords, figure, percent, percentChange, signedFigure } from "./figures.js";

it.each([
  [938.4, "938"],
  [8.125, "8.13"],
  [69_104.4, "69,104"],
  [0.001234, "0.00123"],
  [0.00001234, "1.2e-5"],
  [-0, "0"],
  [null, "-"],
])("shows %s as %s", (value, text) => {
  expect(figure(value)).toBe(text);
});

it.each([
  [0.644, "-35.6"],
  [1.63, "+63.0"],
  [41, "+4,000"],
  [0.9999, "0.0"],
])("shows the ratio %s as a change of %s percent", (ratio, text) => {
  expect(percentChange(ratio)).toBe(text);
});

it("signs every difference but zero", () => {
  expect([1200, -0.5, 0].map(signedFigure)).toEqual(["+1,200", "-0.5", "0"]);
});

it("shows a fraction without the noise of floating point", () => {
  expect(percent(0.07)).toBe("7%");
});

it.each([
  ["%", "-30 percentage points (95% interval -35 to -25)"],
  ["ms", "-30 ms (95% interval -35 to -25)"],
])("words a difference in %s so that it is not taken for a ratio", (unit, text) => {
  expect(changeInWords({ difference: -30, ci95: [-35, -25] }, { unit })).toBe(text);
});
