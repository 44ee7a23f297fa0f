import { expect, it } from "vitest";
import { createRun, readRun } from "../results/folder.js";
import { headerOf } from "../results/stored-run.fixture.js";
import { scratchFolder } from "../scratch-folder.fixture.js";
import { thisMachine } from "../shards/machines.js";
import { enrol } from "./enrol.js";

const { environment } = headerOf();
const machine = thisMachine(environment, undefined);
const header = { ...headerOf(), share: { index: 1, count: 2, trials: [] }, machines: [machine] };

it("a shard that goes on elsewhere lists both machines, and one that stays lists one", () => {
  const dir = scratchFolder();
  createRun(dir, header);
  expect(enrol(dir, header, { ...environment, memoryBytes: environment.memoryBytes + 4096 })).toBe(
    machine.id,
  );
  const other = enrol(dir, header, { ...environment, cpu: "Another" });
  expect(readRun(dir).header.machines.map(({ id }) => id)).toEqual([machine.id, other]);
  expect(other).not.toBe(machine.id);
});

it("a shard does not go on with other versions", () => {
  const newer = { ...environment, versions: { fetcher: "2.0" } };
  expect(() => enrol(scratchFolder(), header, newer)).toThrow(/other versions/);
});
