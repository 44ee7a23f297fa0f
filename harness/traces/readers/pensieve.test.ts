import { expect, test } from "vitest";
import { refusalFor, stepsOf } from "../read.fixture.js";

test("a rate covers the time before its row", () => {
  expect(stepsOf("0.5\t9\n1\t4\n3.25\t2\n", { format: "pensieve" }).flat()).toEqual([0.5, 4, 2.25, 2]);
});

test("a single row covers no time", () => {
  expect(refusalFor("1 9\n", { format: "pensieve" })).toContain("only marks the start");
});
