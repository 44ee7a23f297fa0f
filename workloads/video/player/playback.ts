import type { PlayerLog, Stall } from "./log.js";

const SAMPLE_INTERVAL_MS = 250;
/** Chunks meet within a frame or two, and the playhead starts as much before the first. */
const GAP_S = 0.1;

function rangesOf(ranges: TimeRanges): [number, number][] {
  return Array.from({ length: ranges.length }, (_, index) => [ranges.start(index), ranges.end(index)]);
}

export function bufferAheadS({ buffered, currentTime }: HTMLVideoElement): number {
  const reachS = rangesOf(buffered).reduce(
    (reach, [from, to]) => (from <= reach + GAP_S ? Math.max(reach, to) : reach),
    currentTime,
  );
  return reachS - currentTime;
}

export type Playback = Pick<PlayerLog, "playingMs" | "endMs" | "playedS" | "stalls" | "samples" | "frames">;

/** What the viewer saw, from the video element itself. It resolves at `playbackS` or at the video's end. */
export function watchPlayback(
  video: HTMLVideoElement,
  playbackS: number,
  nowMs: () => number,
): Promise<Playback> {
  const stalls: Stall[] = [];
  const samples: [number, number][] = [];
  let playingMs: number | undefined;
  let stall: Stall | undefined;
  let timer: ReturnType<typeof setTimeout>;

  const endStall = (): void => {
    if (stall) stall.endMs = nowMs();
    stall = undefined;
  };
  video.addEventListener("playing", () => {
    playingMs ??= nowMs();
    endStall();
  });
  video.addEventListener("waiting", () => {
    if (playingMs === undefined || stall) return;
    stall = { startMs: nowMs(), endMs: nowMs(), bufferS: bufferAheadS(video) };
    stalls.push(stall);
  });

  return new Promise((resolve, reject) => {
    const end = (): void => {
      clearTimeout(timer);
      endStall();
      const { totalVideoFrames: total, droppedVideoFrames: dropped } = video.getVideoPlaybackQuality();
      const playedS = rangesOf(video.played)
        .map(([from, to]): [number, number] => [from, Math.min(to, playbackS)])
        .filter(([from, to]) => from < to);
      if (playingMs === undefined) reject(new Error("the video ended without having played"));
      else
        resolve({
          playingMs,
          endMs: nowMs(),
          playedS,
          stalls: [...stalls],
          samples,
          frames: { total, dropped },
        });
    };
    const sample = (): void => {
      samples.push([nowMs(), bufferAheadS(video)]);
      const leftMs = (playbackS - video.currentTime) * 1000;
      if (leftMs <= 0) end();
      else timer = setTimeout(sample, Math.min(SAMPLE_INTERVAL_MS, Math.max(leftMs, 10)));
    };
    video.addEventListener("ended", end);
    video.addEventListener("error", () =>
      reject(new Error(`the video could not be played: ${video.error?.message}`)),
    );
    sample();
  });
}
