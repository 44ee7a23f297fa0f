import type { VideoEvidence } from "./record.js";

export const RUNGS = [20, 40, 80].map((mbps) => ({ id: `r${mbps}`, bitrateBps: mbps * 1e6 }));

/** A 2 s chunk that took `tookMs` to arrive, while the playhead stood at `positionS`. */
export function fetched(startS, mbps, { requestMs = startS * 500, tookMs = 500, positionS = 0 } = {}) {
  const lastByteMs = requestMs + tookMs;
  return {
    url: `https://a.test/${mbps}/${startS}`,
    requestMs,
    bufferS: 0,
    chunk: { track: "video", rungId: `r${mbps}`, startS, durationS: 2 },
    response: { status: 200, bodyBytes: mbps * 250e3, protocol: "h3", firstByteMs: requestMs, lastByteMs },
    appended: { timeMs: lastByteMs, positionS },
  };
}

export function unanswered(request) {
  return { ...request, response: undefined, appended: undefined };
}

/** Six seconds that started after half of one. */
export function playback(more): VideoEvidence {
  return {
    startMs: 1e12,
    playingMs: 500,
    endMs: 6500,
    playedS: [[0, 6]],
    playbackS: 6,
    requests: [fetched(0, 20), fetched(2, 80), fetched(4, 40)],
    stalls: [],
    samples: [],
    frames: { total: 180, dropped: 0 },
    quotaCount: 0,
    rungIds: [],
    rungs: RUNGS,
    decisions: [],
    ...more,
  };
}
