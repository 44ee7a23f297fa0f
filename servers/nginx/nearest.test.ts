import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { candidateTable, LONGEST_TABLE, nearestPatterns } from "./nearest.js";

/** JavaScript has neither possessive nor atomic groups. These mean the same here, more slowly. */
const patterns = nearestPatterns().map(
  (pattern) =>
    new RegExp(
      pattern.replaceAll("++", "+(?![^&\\n])").replace("(?>.*\\n)", ".*\\n(?!.*\\n)").replace("(?>", "(?:"),
      "s",
    ),
);

function nearest(recorded: readonly string[], asked: string): number {
  const subject = `${candidateTable(recorded.map((query, id) => ({ id, query: `?${query}` })))}\n&${asked}&`;
  return Number(patterns.map((pattern) => pattern.exec(subject)?.[1]).find(Boolean));
}

describe("the nearest route", () => {
  it("shares the most parameters, in any order", () => {
    const query = fc.uniqueArray(fc.constantFrom(..."a=1 a=11 aa=1 A=1 b= b c=.* d=( 7".split(" ")));
    const property = fc.property(fc.array(query, { minLength: 1 }), query, (recorded, asked) => {
      const counts = recorded.map((each) => each.filter((parameter) => asked.includes(parameter)).length);
      const queries = recorded.map((each) => each.join("&"));
      return counts[nearest(queries, asked.join("&"))] === Math.max(...counts);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it("among equals has the fewest parameters, and then was recorded first", () => {
    expect(nearest(["a=1&b=2&c=3", "a=1&t=1", "a=1&t=2", "z=1"], "t=3&a=1")).toBe(1);
  });

  it("is not decided by parameters that all routes have, however many", () => {
    const common = Array.from({ length: 100 }, (_, index) => `p${index}=1`).join("&");
    expect(nearest([`${common}&id=1`, `${common}&id=2`], `${common}&id=2&t=5`)).toBe(1);
  });

  it("is sought in a table of bounded length", () => {
    const candidates = Array.from({ length: 50_000 }, (_, id) => ({ id, query: `?id=${id}` }));
    expect(candidateTable(candidates).length).toBeLessThanOrEqual(LONGEST_TABLE);
  });
});
