import { expect, it } from "vitest";
import { evenlySpaced, foremost } from "./selection.js";

it("thins a list at even steps and keeps both ends", () => {
  expect(evenlySpaced([0, 1, 2, 3, 4, 5, 6, 7, 8], 3)).toEqual([0, 4, 8]);
});

it("keeps nothing when there is no room", () => {
  expect(evenlySpaced([1, 2], 0)).toEqual([]);
});

it("keeps the foremost items in the order in which they came", () => {
  expect(foremost([5, 1, 9, 7], 3, (a, b) => b - a)).toEqual([5, 9, 7]);
});
