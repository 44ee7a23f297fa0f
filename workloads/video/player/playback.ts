import type { PlayerLog, PlayerOptions, Stall } from "./log.js";

const SAMPLE_INTERVAL_MS = 250;
const SHORTEST_WAIT_MS = 10;
/** A decoder keeps the last few frames back, so the picture stops with about this much left. */
const DRY_S = 0.14;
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
  { playbackS, hasAudio }: PlayerOptions,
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
  const beginStall = (): void => {
    if (playingMs === undefined || stall) return;
    stall = { startMs: nowMs(), endMs: nowMs(), bufferS: bufferAheadS(video) };
    stalls.push(stall);
  };
  let [isWaiting, isHeld] = [false, false];
  video.addEventListener("playing", () => {
    playingMs ??= nowMs();
    isWaiting = false;
    if (!isHeld) endStall();
  });
  video.addEventListener("waiting", () => {
    isWaiting = true;
    beginStall();
  });
  // Out of video, Chromium goes on with the sound for seconds under a frozen picture, and says nothing.
  const holdWhileDry = (aheadS: number): void => {
    const isDry =
      aheadS < (isHeld ? 2 * DRY_S : DRY_S) &&
      video.currentTime + aheadS < Math.min(playbackS, video.duration) - GAP_S;
    if (playingMs === undefined || isDry === isHeld) return;
    isHeld = isDry;
    video.playbackRate = isDry ? 0 : 1;
    if (isDry) beginStall();
    else if (!isWaiting) endStall();
  };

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
      const aheadS = bufferAheadS(video);
      if (nowMs() - (samples.at(-1)?.[0] ?? -Infinity) > SAMPLE_INTERVAL_MS / 2)
        samples.push([nowMs(), aheadS]);
      if (hasAudio) holdWhileDry(aheadS);
      const leftS = playbackS - video.currentTime;
      const untilMs = 1000 * (hasAudio && playingMs !== undefined ? Math.min(leftS, aheadS - DRY_S) : leftS);
      if (leftS <= 0) end();
      else timer = setTimeout(sample, Math.min(SAMPLE_INTERVAL_MS, Math.max(untilMs, SHORTEST_WAIT_MS)));
    };
    video.addEventListener("ended", end);
    video.addEventListener("error", () =>
      reject(new Error(`the video could not be played: ${video.error?.message}`)),
    );
    sample();
  });
}
