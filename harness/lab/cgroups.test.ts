import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../scratch-folder.fixture.js";
import { Cgroup, findCpuController, quotaFor, whyNoQuota } from "./cgroups.js";

function unifiedTree(controllers, delegated) {
  const root = scratchFolder();
  writeFileSync(join(root, "cgroup.controllers"), `${controllers}\n`);
  writeFileSync(join(root, "cgroup.subtree_control"), `${delegated}\n`);
  return { root, mount: `cgroup2 ${root} cgroup2 rw,nosuid 0 0\n` };
}

test("the controller is found in whichever hierarchy has it", () => {
  const [full, hybrid] = [unifiedTree("cpuset cpu io", "cpu"), unifiedTree("", "")];
  const old = "cgroup /a cgroup rw,cpuset 0 0\ncgroup /b cgroup rw,cpu,cpuacct 0 0\n";
  expect(findCpuController(full.mount)).toEqual({ version: 2, root: full.root });
  expect(findCpuController(hybrid.mount + old)).toEqual({ version: 1, root: "/b" });
  expect(whyNoQuota(findCpuController(full.mount))).toBeUndefined();
  expect(whyNoQuota(findCpuController(hybrid.mount))).toMatch(/not mounted/);
});

test("a controller that is off is refused with the line that turns it on", () => {
  const { root, mount } = unifiedTree("cpuset cpu", "cpuset");
  expect(whyNoQuota(findCpuController(mount))).toContain(`echo +cpu > ${root}/cgroup.subtree_control`);
});

test("a small share gets a longer period, since the kernel takes no quota under 1 ms", () => {
  expect(quotaFor(0.5)).toEqual({ quotaUs: 2000, periodUs: 4000 });
  expect(quotaFor(0.05)).toEqual({ quotaUs: 1000, periodUs: 20_000 });
});

test("under v2 a killed run's group is taken over, and throttling counts from the quota's start", () => {
  const { root } = unifiedTree("cpu", "cpu");
  const file = (name) => join(root, "quicgap-receiver", name);
  mkdirSync(file(""));
  writeFileSync(file("cpu.max"), "1000 20000");
  writeFileSync(file("cpu.stat"), "usage_usec 9\nnr_periods 10\nnr_throttled 4\nthrottled_usec 5000\n");
  const group = new Cgroup({ version: 2, root }, "receiver");
  group.create();
  expect(group.read([]).quotaUs).toBeNull();

  group.admit(41);
  group.impose(0.5);
  expect(readFileSync(file("cpu.max"), "utf8")).toBe("2000 4000");
  writeFileSync(file("cpu.stat"), "usage_usec 99\nnr_periods 110\nnr_throttled 94\nthrottled_usec 185000\n");
  expect(group.read([41, 42])).toEqual({
    quotaUs: 2000,
    periodUs: 4000,
    periods: 100,
    throttledPeriods: 90,
    throttledMs: 180,
    inside: 1,
    outside: 1,
  });
});
