import { describe, expect, it } from "vitest";
import { cpuMask, parseCpuList, splitCores } from "./cores.js";

/** Numbered as Linux does: all first threads, then all second ones. */
const hyperthreaded = (count: number): number[][] =>
  Array.from({ length: count }, (_, core) => [core, core + count]);

describe("cores", () => {
  it("reads the kernel's list form", () => {
    expect(parseCpuList("\t0-2,5,10-11\n")).toEqual([0, 1, 2, 5, 10, 11]);
  });

  it("writes masks in groups of 32 CPUs", () => {
    expect(cpuMask([0, 4])).toBe("11");
    expect(cpuMask([31])).toBe("80000000");
    expect(cpuMask([0, 64])).toBe("1,00000000,00000001");
  });

  it.each([
    [2, 1],
    [3, 1],
    [8, 4],
    [64, 4],
  ])("of %d physical cores gives the receiver %d, with both their threads", (count, own) => {
    const physical = hyperthreaded(count);
    const others = physical.slice(0, -own).flat();
    expect(splitCores(physical)).toEqual({
      cores: { receiver: physical.slice(-own).flat(), sender: others, link: others, harness: others },
      fidelityNotes: [],
    });
  });

  it("still runs on one physical core, and says that it is shared", () => {
    const fidelityNotes = [expect.stringContaining("shares")];
    expect(splitCores([[0, 1]])).toMatchObject({ cores: { receiver: [1], sender: [0] }, fidelityNotes });
    expect(splitCores([[3]])).toMatchObject({ cores: { receiver: [3], sender: [3] }, fidelityNotes });
  });
});
