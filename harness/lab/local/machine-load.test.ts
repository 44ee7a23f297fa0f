import { expect, test } from "vitest";
import { parseCores, parseProcess } from "./machine-load.js";

test("a core's idle time includes waiting for a disk, and the line of all cores is left out", () => {
  expect(parseCores("cpu  9 9 9 9 9 9 9 9 0 0\ncpu0 1 2 3 40 5 6 7 8 0 0\nintr 5\n")).toEqual({
    0: { idleMs: 450, stolenMs: 80 },
  });
});

test("a process's time includes its children's, whatever its name holds", () => {
  expect(parseProcess("7 (a) b (c) S 3 7 7 0 -1 4194560 10 0 0 0 11 22 33 44 20 0 1")).toEqual({
    name: "a) b (c",
    parent: "3",
    isKernel: false,
    cpuMs: 1100,
  });
  expect(parseProcess("9 (ksoftirqd/0) S 2 0 0 0 -1 69238848 0 0 0 0 0 5 0 0 20 0 1").isKernel).toBe(true);
});
