import { describe, expect, it } from "vitest";
import type { Trial } from "../results/trial.js";
import { fakeJob } from "./job.fixture.js";
import { TimeLeft } from "./time-left.js";

const job = fakeJob({ client: "tool,browser", protocol: "h2" });
const block = job.plan.cells
  .filter(({ factors }) => factors.client === "browser")
  .map((cell) => ({ id: "", cell, round: 1, purpose: "measure" }));

describe("the time left", () => {
  it("goes by the estimate at first", () => {
    expect(new TimeLeft(job).ofMs(block, 6)).toBe(4000 + 3 * (1000 + 4000));
  });

  it("goes by the mean of a cell's own trials once it has some", () => {
    const left = new TimeLeft(job);
    for (const elapsedMs of [6000, 7000, 11_000])
      left.learn({ factors: block[0]?.cell.factors, purpose: "measure", elapsedMs } as Trial);
    expect(left.ofMs(block, 6)).toBe(8000 + 3 * (1000 + 8000));
  });
});
