import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, it } from "vitest";
import { resolveLevel } from "../lab/link-level.js";
import { scratchCache } from "../scratch-folder.fixture.js";
import { libraryFolder } from "./library.js";
import { drawOrder } from "./selections.js";

const SYNTHETIC = ["5g-driving-1.csv", "5g-driving-2.csv", "5g-walking-1.csv", "5g-walking-2.csv"];
const members = () => resolveLevel("5g-real-or-synthetic", ".").members.map(({ name }) => name);

function importInto(folder, names) {
  mkdirSync(join(libraryFolder(), folder), { recursive: true });
  for (const name of names) writeFileSync(join(libraryFolder(), folder, name), "1 100\n2 200\n");
}

const [walks, drives] = ["walking", "driving"].map((motion) => drawOrder("5G", motion));

it("orders all 296 traces by their checksums", () => {
  const all = ["4G", "5G"].flatMap((network) =>
    ["walking", "driving"].flatMap((motion) => drawOrder(network, motion)),
  );
  expect(new Set(all).size).toBe(296);
  // As `sort` orders the list of checksums.
  expect(drives.slice(0, 2)).toEqual(["5g_trace_22_driving", "5g_trace_70_driving"]);
});

it("takes the synthetic traces where the library has too few real ones", () => {
  scratchCache();
  expect(members()).toEqual(SYNTHETIC);
  importInto("lumos5g/5G", [...walks, drives[0]]);
  expect(members()).toEqual(SYNTHETIC);
});

it.each(["lumos5g/5G", "Lumous5G/5G", "mine"])(
  "takes the first real traces that %s has, as the group 5G",
  (folder) => {
    scratchCache();
    importInto(folder, [...walks.slice(0, 3), ...drives.slice(1, 4), "another"]);
    expect(members()).toEqual([walks[0], walks[1], drives[1], drives[2]].sort());
    expect(basename(resolveLevel("5g-real-or-synthetic", ".").level)).toBe("5G");
  },
);
