import { expect, test } from "vitest";
import { strangersBetween } from "./bounds.js";

test("a process that ends during the trial counts only with what it used in it", () => {
  const before = {
    strangers: { 1: { name: "make", cpuMs: 100 }, 2: { name: "cc", parent: "1", cpuMs: 5000 } },
  };
  const after = { strangers: { 1: { name: "make", cpuMs: 5130 }, 3: { name: "ld", cpuMs: 40 } } };
  expect(strangersBetween(before, after)).toEqual({
    strangerMs: 30 + 40,
    strangers: [
      ["ld", 40],
      ["make", 30],
    ],
  });
});
