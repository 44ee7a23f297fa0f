import { expect, test } from "vitest";
import { bottleneckOfCell } from "./of-cell.js";

function trial(cause, linkUsePercent = 0, kind = undefined) {
  return { bottleneck: { cause, kind, reason: `${linkUsePercent}`, figures: { linkUsePercent }, next: "" } };
}

test("a cell has the cause of most of its trials, in the words of the middle one", () => {
  const trials = [
    trial("link", 99),
    trial("unknown"),
    trial("link", 91),
    trial("link", 95),
    { bottleneck: null },
  ];
  expect(bottleneckOfCell(trials)).toMatchObject({ cause: "link", reason: "95", count: 3, judged: 4 });
});

test("half of the trials are not enough, and two kinds of loss are two causes", () => {
  expect(bottleneckOfCell([trial("link"), trial("receiver-cpu")])).toMatchObject({
    cause: "unknown",
    reason: "the trials disagree: the link in 1, the receiver's CPU in 1",
  });
  expect(bottleneckOfCell([trial("loss", 0, "random"), trial("loss", 0, "bursts")]).cause).toBe("unknown");
});

test("a cell with no verdict has none", () => {
  expect(bottleneckOfCell([{ bottleneck: null }])).toBeUndefined();
});
