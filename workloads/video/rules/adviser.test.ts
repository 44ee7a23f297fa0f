import { expect, it, vi } from "vitest";
import { fetched, RUNGS, unanswered } from "../playback.fixture.js";
import { Adviser } from "./adviser.js";

const rungs = RUNGS.map((rung) => ({
  ...rung,
  chunks: [0, 2, 4].map((startS) => ({ startS, durationS: 2, bytes: rung.bitrateBps / 4 + startS })),
}));

function advised() {
  const choose = vi.fn(() => 1);
  const settings = { buffer: "20s", reservoir: "3s", "abr.gamma": "0.5", "abr.mode": "calm" };
  const adviser = new Adviser(choose, { tracks: [{ kind: "video", rungs }] }, settings);
  const ask = (startS, requests = []) =>
    adviser.answer({ startS, bufferS: 1, rungIds: ["r80", "r20", "r40"], requests });
  return { choose, adviser, ask };
}

it("tells a rule of the next chunk, and times a past one from its first request", async () => {
  const { choose, ask } = advised();
  expect(await ask(1.99, [unanswered(fetched(0, 40)), fetched(0, 40, { requestMs: 1500 })])).toBe("r40");
  expect(choose).toHaveBeenCalledWith({
    bufferS: 1,
    ladder: [20, 40, 80],
    nextSizes: [5_000_002, 10_000_002, 20_000_002],
    history: [{ rung: 1, bytes: 10e6, durationS: 2, downloadMs: 2000, throughputMbps: 40 }],
    params: {
      reservoirS: 3,
      cushionS: 10,
      historyChunks: 5,
      bufferTargetS: 20,
      chunkS: 2,
      chunksLeft: 2,
      gamma: 0.5,
      mode: "calm",
    },
  });
});

it("asks nothing after the last chunk", async () => {
  const { choose, ask } = advised();
  expect(await ask(6)).toBeUndefined();
  expect(choose).not.toHaveBeenCalled();
});

it("objects to a chunk from any rung but the one that was picked for it", async () => {
  const { adviser, ask } = advised();
  await ask(0);
  expect(() => adviser.verify([fetched(0, 40)])).not.toThrow();
  expect(() => adviser.verify([fetched(0, 80)])).toThrow(/at 0 s.*had not picked/);
  expect(() => adviser.verify([fetched(2, 40)])).toThrow(/at 2 s/);
});
