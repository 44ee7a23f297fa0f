import { expect, test } from "vitest";
import { type Plan, planSite } from "./plan.js";
import { SHAPES } from "./shapes.js";

const plans = SHAPES.map(planSite);
const counts = plans.map((plan) => plan.length);
const totals = plans.map((plan) => plan.reduce((sum, { wireBytes }) => sum + wireBytes, 0));

function percentiles(values: number[]): (number | undefined)[] {
  const sorted = values.toSorted((a, b) => a - b);
  return [10, 50, 90, 100].map((rank) => sorted[rank - 1]);
}

function depthOf(plan: Plan): number {
  const depths = new Map([[plan[0].url, 0]]);
  for (const { url, children } of plan) {
    for (const child of children) depths.set(child.url, (depths.get(url) ?? Number.NaN) + 1);
  }
  return Math.max(...depths.values());
}

test("object counts and bytes have the percentiles of the paper's Figure 10", () => {
  expect(percentiles(counts)).toEqual([17, 87, 296, 912]);
  expect(percentiles(totals)).toEqual([1.1e6, 4.7e6, 12.8e6, 30e6]);
});

test("counts and bytes go together, but not in lockstep", () => {
  const rank = (values: number[], index: number) =>
    values.filter((value) => value < (values[index] ?? 0)).length;
  const squares = plans.reduce((sum, _, index) => sum + (rank(counts, index) - rank(totals, index)) ** 2, 0);
  const spearman = 1 - (6 * squares) / (100 * (100 ** 2 - 1));
  expect(spearman).toBeGreaterThan(0.5);
  expect(spearman).toBeLessThan(0.85);
});

test("every object but the page has exactly one parent", () => {
  for (const plan of plans) {
    const urls = plan.slice(1).map(({ url }) => url);
    expect(new Set(urls).size).toBe(urls.length);
    expect(plan.flatMap(({ children }) => children.map(({ url }) => url)).sort()).toEqual(urls.sort());
  }
});

test("most sites have a chain at least three deep", () => {
  expect(plans.filter((plan) => depthOf(plan) >= 3).length).toBeGreaterThan(75);
});

test("a site has 3 to 30 origins, all https under .test, and shares its third parties", () => {
  const origins = plans.map((plan) => [...new Set(plan.map(({ url }) => new URL(url).origin))]);
  for (const ofSite of origins) {
    expect(ofSite.length).toBeGreaterThanOrEqual(3);
    expect(ofSite.length).toBeLessThanOrEqual(30);
    for (const origin of ofSite) expect(origin).toMatch(/^https:\/\/\w+\.[\w-]+\.test$/);
  }
  const thirdParties = origins.flat().filter((origin) => !origin.includes("synthetic-site"));
  expect(thirdParties.length).toBeGreaterThan(10 * new Set(thirdParties).size);
});

test("on a repeat visit some objects are fresh, some revalidated and some fetched again", () => {
  for (const plan of plans.filter(({ length }) => length >= 87)) {
    const policies = plan.map(({ cacheControl }) => cacheControl).join();
    for (const policy of ["max-age", "no-cache", "no-store"]) expect(policies).toContain(policy);
  }
});
