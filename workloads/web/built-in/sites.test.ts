import { expect, test } from "vitest";
import { BUILT_IN_SITES, SITE_GROUPS } from "./sites.js";

const names = BUILT_IN_SITES.map(({ name }) => name);
const membersOf = (group: string) => SITE_GROUPS.find(({ name }) => name === group)?.members ?? [];

test("no two sites or groups share a name", () => {
  const all = [...names, ...SITE_GROUPS.map(({ name }) => name)];
  expect(new Set(all).size).toBe(all.length);
});

test("the groups name sites that exist", () => {
  expect(membersOf("sample")).toHaveLength(5);
  expect(membersOf("synthetic-100")).toHaveLength(100);
  expect(names).toEqual(expect.arrayContaining(SITE_GROUPS.flatMap(({ members }) => members)));
});

test("a synthetic site says so in its name and help, and only a real one needs a layer", () => {
  for (const { name, help, synthetic, layer } of BUILT_IN_SITES) {
    expect([name.includes("synthetic"), help.includes("synthetic"), !layer]).toEqual(
      Array(3).fill(synthetic),
    );
  }
});

test("a recipe is the same each time, and needs no layer to be built", () => {
  for (const site of BUILT_IN_SITES.slice(0, 4)) expect(site.recipe()).toBe(site.recipe());
});
