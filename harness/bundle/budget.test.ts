import { expect, it } from "vitest";
import { fillBudget, type Lot } from "./budget.js";

/** A file's size is in its name: "a:30" has 30 bytes. */
function taken(budgetBytes: number, ...stages: Lot[][][]): string[] {
  const sizeOf = (path: string) => Number(path.split(":")[1]);
  return [
    ...fillBudget(stages, budgetBytes, { sizeOf, contentOf: (path) => Buffer.alloc(sizeOf(path)) }).keys(),
  ];
}

it("takes a lot whole or not at all, and goes on to smaller ones", () => {
  expect(taken(50, [[["a:30", "b:30"], ["c:20", "d:20"], ["e:11"], ["f:10"]]])).toEqual([
    "c:20",
    "d:20",
    "f:10",
  ]);
});

it("finishes a stage before the next, and pays for a file once", () => {
  expect(taken(30, [[["a:10"]], [["b:10"]]], [[["a:10", "c:10"]], [["d:10"]]])).toEqual([
    "a:10",
    "b:10",
    "c:10",
  ]);
});

it("shares the bytes evenly between owners, whatever the size of their files", () => {
  const large = [["A:30"], ["B:30"]];
  const small = [["a:10"], ["b:10"], ["c:10"], ["d:10"]];
  expect(taken(60, [large, small])).toEqual(["A:30", "a:10", "b:10", "c:10"]);
});

it("keeps within the budget where a file grows on its way in", () => {
  expect(fillBudget([[[["a"]]]], 10, { sizeOf: () => 10, contentOf: () => Buffer.alloc(11) }).size).toBe(0);
});
