import { expect, test } from "vitest";
import { forewarnings } from "./forewarnings.js";
import { fakeJob } from "./job.fixture.js";

// Stock tuning, so that this machine's buffer limits have no say.
const stock = { tuning: "stock", link: "10mbit,100mbit" };

test("a warning that several cells share is given once", () => {
  expect(forewarnings(fakeJob({ ...stock, loss: "1%" }))).toEqual([
    expect.stringContaining("With loss and no delay"),
  ]);
  expect(forewarnings(fakeJob({ ...stock, loss: "1%", rtt: "20ms" }))).toEqual([]);
});

test("a gate that cannot pass is announced", () => {
  const job = fakeJob(stock);
  const gated = (rounds: number) => ({ ...job, study: { ...job.study, failOn: ["worse" as const], rounds } });
  expect(forewarnings(gated(2))).toEqual(["The gate will trip, because a verdict needs 3 rounds."]);
  expect(forewarnings({ ...gated(3), plan: { ...job.plan, pairs: [] } })).toEqual([
    "The gate will trip, because the study compares nothing.",
  ]);
});
