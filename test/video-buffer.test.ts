import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { saved, video } from "./video.fixture.js";

test("a video plays to its end though its buffer is being pruned when the last chunk comes", async () => {
  const pruning = [
    "buffer.bufferPruningInterval=0.01",
    "buffer.bufferToKeep=0.1",
    "wallclockTimeUpdateInterval=20",
  ];
  const { trials } = await video(
    "--abr rb --protocol h2 --link 1gbit --chunk 2s --duration 6s --buffer 4s",
    ...pruning.flatMap((setting) => ["--set", `dashjs.streaming.${setting}`]),
  );
  expect(trials[0].metrics.playedS).toBeCloseTo(6, 1);
});

test("an outage longer than the buffer is a stall of the predicted length, even if it breaks the connection", async () => {
  // Chromium gives an HTTP/3 connection up after about 20 s. The video also outlasts the 12 s that are encoded.
  const trace = saved("outage.csv", "time_s,mbps\n0,100\n7,0\n33,100\n200,100\n");
  const { trials, dir } = await video(
    "--abr rb --ladder 1+2+4mbit --chunk 2s --buffer 6s --duration 14s --trace-offset 0 --rtt 10ms --link",
    trace,
  );
  expect(trials).toHaveLength(2);
  for (const { metrics, videoChunks, warnings, raw } of trials) {
    const arrived = videoChunks.filter(({ lastByteMs }) => lastByteMs && lastByteMs < 7050).length;
    const emptyAtMs = metrics.startupMs + arrived * 2000;
    expect(Math.abs(metrics.stallMs - (33_000 - emptyAtMs))).toBeLessThan(2000);
    expect(metrics.stallCount).toBe(1);
    expect(metrics.playedS).toBeCloseTo(14, 1);
    expect(JSON.parse(raw("video.json")).frames.total).toBeGreaterThan(14 * 30 - 10);
    expect(warnings.join()).not.toMatch(/Decoding|quota|skipped/);
  }
  expect(readFileSync(join(dir, "report.html"), "utf8")).toMatch(
    /Chosen rung.*link offered.*Buffer and stalls.*stall, HTTP\/3/s,
  );
});

test("a trial says so when the media buffer's quota set the pace, and fair tuning lifts the quota", async () => {
  const { trials } = await video(
    "--ladder 200mbit --chunk 1s --duration 12s --protocol h2 --tuning stock,fair",
  );
  const isFlagged = ({ factors, warnings }) => [factors.tuning, /quota set the pace/.test(warnings.join())];
  expect(Object.fromEntries(trials.map(isFlagged))).toEqual({ stock: true, fair: false });
});
