import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "../scratch-folder.fixture.js";
import { notesOn, quotaCores } from "./container-notes.js";

function hierarchy(files: Record<string, string>): string {
  const root = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), `${text}\n`);
  }
  return root;
}

it("finds the least quota on the way to a cgroup of version 2", () => {
  const root = hierarchy({
    "a/cpu.max": "50000 100000",
    "a/b/cpu.max": "200000 100000",
    "c/cpu.max": "max 100000",
  });
  expect(quotaCores("0::/a/b\n", { version: 2, root })).toBe(0.5);
  expect(quotaCores("0::/c\n", { version: 2, root })).toBeUndefined();
});

it("finds a quota of version 1, also where the container's own cgroup is mounted as the root", () => {
  const limited = { "cpu.cfs_quota_us": "150000", "cpu.cfs_period_us": "100000" };
  const cgroups = "3:cpuset:/other\n2:cpu,cpuacct:/docker/abc\n";
  expect(quotaCores(cgroups, { version: 1, root: hierarchy(limited) })).toBe(1.5);
  const free = hierarchy({ ...limited, "cpu.cfs_quota_us": "-1" });
  expect(quotaCores(cgroups, { version: 1, root: free })).toBeUndefined();
});

it("has a note on each confinement, and none without", () => {
  const free = { hasOwnPids: false, isRootless: false, lacksRealTime: false, quotaCores: undefined };
  expect(notesOn(free)).toEqual([]);
  expect(notesOn({ ...free, isRootless: true, lacksRealTime: true })).toEqual([
    expect.stringContaining("rootless"),
    expect.stringContaining("real-time priority"),
  ]);
});
