import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { scratchCache } from "../scratch-folder.fixture.js";
import { refusalOf } from "../study/refusal.fixture.js";
import { estimate, requireDisk } from "./estimate.js";
import { fakeJob } from "./job.fixture.js";

vi.mock("../toolbox/cache.js", async (original) => ({
  ...(await original<object>()),
  freeDiskBytes: () => 1e9,
}));

describe("a study's estimate", () => {
  it.each([
    [{ rounds: "6" }, 6],
    [{ rounds: "6", maxTime: "25s" }, 3],
    [{ rounds: "6", maxTime: "1s" }, 1],
    [{ rounds: "6", maxTime: "600s" }, 6],
  ])("with %j has %d whole rounds of 10 s", (options, rounds) => {
    expect(estimate(fakeJob({ client: "tool,browser" }, options))).toMatchObject({
      trialCount: 4 * rounds,
      durationMs: 10_000 * rounds,
    });
  });

  it("must fit the disk, with results and content together where they share one", () => {
    const runDir = join(scratchCache(), "not", "yet");
    const check = (resultBytes: number, contentBytes: number) => () =>
      requireDisk({ trialCount: 1, durationMs: 1, resultBytes, contentBytes }, runDir);
    expect(check(400e6, 600e6)).not.toThrow();
    expect(refusalOf(check(2e9, 0))).toMatch(/needs 2 GB.*results.*has 1 GB free\n.*--out/);
    expect(refusalOf(check(600e6, 600e6))).toContain("QUICGAP_HOME");
  });
});
