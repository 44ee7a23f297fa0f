import { timesOf } from "../../harness/bottleneck/demand.js";
import type { Demand } from "../../harness/bottleneck/signs.js";
import type { Metric } from "../../harness/study/metric.js";
import { megabitsPerSecond, sum } from "../../harness/trial/reading.js";
import type { WorkloadReading } from "../../harness/trial/workload.js";
import { paceWarnings } from "./pace.js";
import { type Played, playedChunks } from "./played.js";
import type { VideoEvidence } from "./record.js";

const harm = { better: "lower", canBeZero: true } as const;

export const videoMetrics: readonly Metric[] = [
  {
    name: "bitrateMbps",
    title: "bitrate",
    unit: "Mbit/s",
    help: "the mean of the played chunks' rungs, each weighted by how long it played",
    better: "higher",
    prominent: true,
    chartAgainst: ["link", "chunk", "abr", "buffer", "rtt", "loss"],
  },
  {
    name: "qoeMbps",
    title: "QoE",
    unit: "Mbit/s",
    help: "the linear score of Yin et al., per chunk: bitrate, less its changes, less the top rung for each second of waiting",
    better: "higher",
    canBeZero: true,
    prominent: true,
  },
  {
    name: "startupMs",
    title: "start-up",
    unit: "ms",
    help: "from the first manifest request until the video plays",
    better: "lower",
    prominent: true,
  },
  {
    name: "stallMs",
    title: "stalled",
    unit: "ms",
    help: "how long the video stood still after it had started",
    ...harm,
    prominent: true,
  },
  {
    name: "stallPercent",
    title: "share stalled",
    unit: "%",
    help: "stallMs as a share of the time since the video started",
    ...harm,
  },
  { name: "stallCount", title: "stalls", unit: "", help: "how often the video stood still", ...harm },
  {
    name: "switchCount",
    title: "switches",
    unit: "",
    help: "changes of rung between played chunks",
    ...harm,
  },
  {
    name: "droppedFrames",
    title: "dropped frames",
    unit: "",
    help: "frames that the browser did not show",
    ...harm,
  },
  {
    name: "chunkThroughputMbps",
    title: "chunk throughput",
    unit: "Mbit/s",
    help: "the video chunks' bytes over the time that their requests were open",
    better: "higher",
    prominent: true,
  },
  {
    name: "retryCount",
    title: "requests made again",
    unit: "",
    help: "requests for a chunk that broke off or were abandoned",
    ...harm,
  },
  { name: "playedS", title: "played", unit: "s", help: "how much of the video was played" },
  {
    name: "durationMs",
    title: "duration",
    unit: "ms",
    help: "from the first manifest request to the end of playback",
    better: "lower",
  },
  {
    name: "bodyBytes",
    title: "body",
    unit: "bytes",
    help: "the bytes that client and server both confirmed",
  },
];

function changesOf(played: readonly Played[]): number[] {
  return played.slice(1).map(({ mbps }, index) => Math.abs(mbps - (played[index]?.mbps ?? mbps)));
}

/** Yin et al. charge 3000 kbit/s, their top rung, for a second of stall or start-up, and 1 for a change. */
function qoeMbps(played: readonly Played[], topMbps: number, waitedS: number): number {
  const shares = played.map(({ playedS, request }) => playedS / (request.chunk?.durationS ?? playedS));
  const quality = sum(played.map(({ mbps }, index) => mbps * (shares[index] ?? 1)));
  return (quality - sum(changesOf(played)) - topMbps * waitedS) / sum(shares);
}

/** The requests of a track follow each other, so one that got no answer was open until the next at most. */
function chunkValues({ requests }: VideoEvidence): Record<string, number> {
  const chunks = requests.filter(({ chunk }) => chunk?.track === "video");
  const ended = chunks.slice(0, chunks.findLastIndex(({ response }) => response) + 1);
  const openMs = ended.map(
    ({ requestMs, response }, index) =>
      (response?.lastByteMs ?? ended[index + 1]?.requestMs ?? requestMs) - requestMs,
  );
  return {
    chunkThroughputMbps: megabitsPerSecond(
      sum(ended.map(({ response }) => response?.bodyBytes ?? 0)),
      sum(openMs),
    ),
    retryCount: chunks.slice(0, -1).filter(({ response }) => response === undefined).length,
  };
}

/** A request that got no answer was open until the next one at most. */
function demandOf({ requests, endMs }: VideoEvidence, isAtTop: boolean): Demand {
  const open = requests.map(({ requestMs, response }, index) => ({
    startMs: requestMs,
    firstByteMs: response?.firstByteMs ?? requestMs,
    endMs: response?.lastByteMs ?? requests[index + 1]?.requestMs ?? endMs,
  }));
  return { connectionCount: 1, isSatisfied: isAtTop, ...timesOf(open, endMs) };
}

export function readVideo(saved: VideoEvidence): WorkloadReading {
  const played = playedChunks(saved);
  const playedS = sum(played.map((each) => each.playedS));
  const stallMs = sum(saved.stalls.map(({ startMs, endMs }) => endMs - startMs));
  const topMbps = (saved.rungs.at(-1)?.bitrateBps ?? Number.NaN) / 1e6;
  const span = {
    bodyBytes: sum(saved.requests.map(({ response }) => response?.bodyBytes ?? 0)),
    startMs: saved.startMs,
    durationMs: saved.endMs,
  };
  return {
    span,
    signs: { demand: demandOf(saved, played.at(-1)?.mbps === topMbps && stallMs === 0) },
    values: {
      bitrateMbps: sum(played.map((each) => each.mbps * each.playedS)) / playedS,
      qoeMbps: qoeMbps(played, topMbps, (saved.playingMs + stallMs) / 1000),
      startupMs: saved.playingMs,
      stallMs,
      stallPercent: (100 * stallMs) / (saved.endMs - saved.playingMs),
      stallCount: saved.stalls.length,
      switchCount: changesOf(played).filter((change) => change > 0).length,
      droppedFrames:
        saved.frames.total > 0 ? saved.frames.dropped : { absent: "the browser counted no frames" },
      ...chunkValues(saved),
      playedS,
      durationMs: span.durationMs,
      bodyBytes: span.bodyBytes,
    },
    warnings: paceWarnings(saved, playedS, stallMs),
  };
}
