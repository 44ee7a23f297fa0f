import { describe, expect, it } from "vitest";
import type { Environment } from "../results/run.js";
import { changesSince } from "./execute.js";

const then: Environment = {
  cpu: "Model A",
  kernel: "6.1",
  memoryBytes: 8e9,
  cores: { receiver: [2, 3] },
  versions: { tool: "1.0", daemon: "2.0" },
  fidelity: "full",
  fidelityNotes: [],
};

describe("resuming", () => {
  it("says nothing in the same set-up", () => {
    expect(changesSince(then, structuredClone(then))).toEqual([]);
  });

  it.each<[Partial<Environment>, string]>([
    [{ cpu: "Model B" }, "CPU Model B, where the run began with Model A"],
    [{ kernel: "6.2" }, "kernel 6.2, where the run began with 6.1"],
    [{ cores: { receiver: [1] } }, "cores 1, where the run began with 2,3"],
    [{ fidelity: "reduced" }, "fidelity reduced, where the run began with full"],
    [{ versions: { tool: "1.1", daemon: "2.0" } }, "tool 1.1, where the run began with 1.0"],
  ])("names the change to %j with both values", (change, text) => {
    expect(changesSince(then, { ...then, ...change })).toEqual([expect.stringContaining(text)]);
  });
});
