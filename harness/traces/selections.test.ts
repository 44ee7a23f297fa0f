import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, it } from "vitest";
import { resolveLevel } from "../lab/link-level.js";
import { scratchCache } from "../scratch-folder.fixture.js";
import { libraryFolder } from "./library.js";
import { drawnTraces } from "./selections.js";

const SYNTHETIC = ["5g-driving-1.csv", "5g-driving-2.csv", "5g-walking-1.csv", "5g-walking-2.csv"];
const members = () => resolveLevel("5g-real-or-synthetic", ".").members.map(({ name }) => name);

function importInto(folder, names) {
  mkdirSync(join(libraryFolder(), folder), { recursive: true });
  for (const name of names) writeFileSync(join(libraryFolder(), folder, name), "1 100\n2 200\n");
}

it.each(["4G", "5G"])("draws two walking and two driving traces of %s", (network) => {
  const names = drawnTraces(network);
  expect(new Set(names).size).toBe(4);
  expect(names.map((name) => /walking|driving/.exec(name)[0])).toEqual([
    "walking",
    "walking",
    "driving",
    "driving",
  ]);
  for (const name of names) expect(name.slice(0, 2)).toBe(network.toLowerCase());
});

it("takes the synthetic traces where the library lacks any of the real ones", () => {
  scratchCache();
  expect(members()).toEqual(SYNTHETIC);
  importInto("lumos5g/5G", drawnTraces("5G").slice(1));
  expect(members()).toEqual(SYNTHETIC);
});

it.each(["lumos5g/5G", "Lumous5G/5G", "mine"])("takes the real traces from %s, as the group 5G", (folder) => {
  scratchCache();
  importInto(folder, [...drawnTraces("5G"), "another"]);
  expect(members()).toEqual(drawnTraces("5G").sort());
  expect(basename(resolveLevel("5g-real-or-synthetic", ".").level)).toBe("5G");
});
