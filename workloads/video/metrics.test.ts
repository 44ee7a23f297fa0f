import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { chunkLog } from "./chunk-log.js";
import { readVideo } from "./metrics.js";
import { fetched, playback, unanswered } from "./playback.fixture.js";

describe("a playback's metrics", () => {
  it("follow from its chunks and stalls", () => {
    const stalls = [{ startMs: 2500, endMs: 4500, bufferS: 0.03 }];
    expect(readVideo(playback({ stalls, endMs: 8500 }))).toEqual({
      span: { bodyBytes: 35e6, startMs: 1e12, durationMs: 8500 },
      signs: { demand: { connectionCount: 1, idleMs: 7000, isSatisfied: false, waitedMs: 0 } },
      warnings: [],
      values: {
        bitrateMbps: 140 / 3,
        // 140 of bitrate, 60 + 40 of changes, and 2.5 s of waiting at the top rung's 80.
        qoeMbps: (140 - 100 - 200) / 3,
        startupMs: 500,
        stallMs: 2000,
        stallPercent: 25,
        stallCount: 1,
        switchCount: 2,
        droppedFrames: 0,
        chunkThroughputMbps: 280 / 1.5,
        retryCount: 0,
        playedS: 6,
        durationMs: 8500,
        bodyBytes: 35e6,
      },
    });
  });

  it("leave out what was fetched and not played", () => {
    const { values } = readVideo(playback({ playedS: [[0, 3]], playbackS: 3, endMs: 3500 }));
    expect(values).toMatchObject({ bitrateMbps: (2 * 20 + 80) / 3, switchCount: 1, bodyBytes: 35e6 });
  });

  it("count a chunk that was fetched again from where the playhead then was", () => {
    const again = (positionS) => [...playback({}).requests, fetched(4, 80, { requestMs: 3000, positionS })];
    const bitrates = [1, 5, 6].map(
      (positionS) => readVideo(playback({ requests: again(positionS) })).values.bitrateMbps,
    );
    expect(bitrates).toEqual([(40 + 160 + 160) / 6, (40 + 160 + 40 + 80) / 6, (40 + 160 + 80) / 6]);
  });

  it("charge a request that broke off to the throughput, but not one that was open at the end", () => {
    const requests = [
      unanswered(fetched(0, 20)),
      fetched(0, 20, { requestMs: 1500 }),
      unanswered(fetched(2, 20, { requestMs: 2000 })),
    ];
    expect(readVideo(playback({ requests })).values).toMatchObject({
      chunkThroughputMbps: 40 / 2,
      retryCount: 1,
    });
  });

  it("play every second once, at a bitrate within the ladder, however chunks are fetched again", () => {
    const refetch = fc.tuple(
      fc.constantFrom(0, 2, 4),
      fc.constantFrom(20, 40, 80),
      fc.integer({ min: 0, max: 60 }),
    );
    fc.assert(
      fc.property(fc.array(refetch, { maxLength: 8 }), (again) => {
        const later = again.map(([startS, mbps, tenths]) =>
          fetched(startS, mbps, { positionS: tenths / 10 }),
        );
        const { values } = readVideo(playback({ requests: [...playback({}).requests, ...later] }));
        expect(values.playedS).toBeCloseTo(6);
        expect(Math.abs(values.bitrateMbps - 50)).toBeLessThan(30.001);
      }),
      { seed: 1 },
    );
  });

  it.each([
    [/^Decoding/, { stalls: [{ startMs: 1000, endMs: 1200, bufferS: 3 }] }],
    [/^Decoding/, { frames: { total: 180, dropped: 19 } }],
    [/^Decoding/, { endMs: 8000 }],
    [/quota/, { quotaCount: 1 }],
    [
      /skipped/,
      {
        playedS: [
          [0, 2],
          [4, 6],
        ],
        endMs: 4500,
      },
    ],
  ])("warn with %s for %j", (warning, more) => {
    expect(readVideo(playback(more)).warnings).toEqual([expect.stringMatching(warning)]);
  });
});

it("logs each request for a chunk, answered or not", () => {
  const requests = [unanswered(fetched(0, 40)), fetched(0, 20, { requestMs: 100 })];
  expect(
    chunkLog(playback({ requests, decisions: [[0, 0.25]] }))
      .split("\n")
      .slice(1),
  ).toEqual(["video,0,2,1,40,,,0,0.25,0,,,,0", "video,0,2,0,20,5000000,h3,0,0.25,100,100,600,600,2", ""]);
});
