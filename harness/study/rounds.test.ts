import { describe, expect, it } from "vitest";
import { planStudy } from "./planning.js";
import { roundOf, trialId } from "./rounds.js";
import { testSchema, testStudy } from "./schema.fixture.js";

const plan = planStudy(testStudy({ link: ["1gbit", "2gbit", "3gbit"] }), testSchema);
const orderOf = (seed: number, round: number): string =>
  roundOf(plan, seed, round)
    .map(({ cell }) => plan.cells.indexOf(cell))
    .join("");

describe("a trial's id", () => {
  const cell = { factors: { link: "../<b>", protocol: "h3" } };

  it("is a safe folder name, whatever the order of the factors", () => {
    expect(trialId(cell, 3, "measure")).toMatch(/^r003-[0-9a-f]{12}$/);
    expect(trialId({ factors: { protocol: "h3", link: "../<b>" } }, 3, "measure")).toBe(
      trialId(cell, 3, "measure"),
    );
  });

  it("differs by cell, round and purpose", () => {
    const ids = [trialId(cell, 1, "measure"), trialId(cell, 2, "measure"), trialId(cell, 1, "capture")];
    expect(new Set([...ids, trialId({ factors: { protocol: "h3" } }, 1, "measure")]).size).toBe(4);
  });
});

describe("a round", () => {
  it("has one trial of every cell, in the same order each time", () => {
    expect([...orderOf(7, 2)].sort().join("")).toBe("012345");
    expect(orderOf(7, 2)).toBe(orderOf(7, 2));
    expect(roundOf(plan, 7, 2)[0]).toMatchObject({ round: 2, purpose: "measure" });
  });

  it("runs compared cells back to back", () => {
    for (let round = 1; round <= 20; round++) {
      const cells = roundOf(plan, 1, round).map(({ cell }) => cell);
      for (const { baseline, candidate } of plan.pairs) {
        expect(Math.abs(cells.indexOf(baseline) - cells.indexOf(candidate))).toBe(1);
      }
    }
  });

  it.each([
    ["seeds", (step: number) => orderOf(step, 1)],
    ["rounds", (step: number) => orderOf(0, step + 1)],
  ])("takes each order equally often over neighbouring %s", (_over, order) => {
    const orders = 3 * 2 * 2 ** 3;
    const each = 30;
    const counts = new Map<string, number>();
    for (let step = 0; step < orders * each; step++)
      counts.set(order(step), (counts.get(order(step)) ?? 0) + 1);
    const chiSquared = [...counts.values()].reduce((sum, count) => sum + (count - each) ** 2 / each, 0);
    expect(counts.size).toBe(orders);
    // The 99.9th percentile of chi-squared with 47 degrees of freedom.
    expect(chiSquared).toBeLessThan(82.7);
  });
});
