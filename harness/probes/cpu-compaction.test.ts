import { expect, it } from "vitest";
import { compacted } from "./cpu-compaction.js";
import { usageOf } from "./cpu-usage.js";

const counters = (pid, switches) => ({
  ...{ pid, name: "x", command: "x", kind: "program", switches, peakMemoryBytes: 1, diskReadBytes: 0 },
  ...{ userMs: 0, kernelMs: 0, childUserMs: 0, childKernelMs: 0 },
});

it("numbers processes from 0 and changes no sum, also for one that came and went", () => {
  const small = compacted({
    before: [counters(900, { 900: 5 })],
    after: [counters(70, { 71: 2 }), counters(900, { 900: 9 })],
    samples: [
      { timeMs: 0, cpuNs: { 900: 100 } },
      { timeMs: 1, cpuNs: { 900: 150, 4000: 7 } },
      { timeMs: 2, cpuNs: { 900: 200, 70: 30 } },
    ],
  });
  expect(small.after.map(({ pid }) => pid)).toEqual([1, 0]);
  expect(usageOf(small)).toMatchObject({ totalNs: 100 + 7 + 30, switchCount: 4 + 2 });
});
