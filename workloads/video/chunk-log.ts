import { csvText } from "../../harness/results/csv.js";
import { playedChunks } from "./played.js";
import type { VideoEvidence } from "./record.js";

const COLUMNS = [
  ...["track", "startS", "durationS", "rung", "bitrateMbps", "bytes", "protocol", "bufferS"],
  ...["decisionMs", "requestMs", "firstByteMs", "lastByteMs", "appendedMs", "playedS"],
];

function short(value: number | undefined): number | undefined {
  return value === undefined ? undefined : Number(value.toFixed(3));
}

/** One row for each request for a chunk, whether or not it was answered. */
export function chunkLog(saved: VideoEvidence): string {
  const played = new Map(playedChunks(saved).map(({ request, playedS }) => [request, playedS]));
  const rows = saved.requests.flatMap((request) => {
    const { chunk, response } = request;
    if (chunk === undefined) return [];
    const isVideo = chunk.track === "video";
    const rung = isVideo ? saved.rungs.findIndex(({ id }) => id === chunk.rungId) : -1;
    const bitrateBps = saved.rungs[rung]?.bitrateBps;
    const decision = isVideo
      ? saved.decisions.find(([startS]) => Math.abs(startS - chunk.startS) < chunk.durationS / 2)
      : undefined;
    return [
      [
        chunk.track,
        ...[chunk.startS, chunk.durationS].map(short),
        ...(bitrateBps === undefined ? [undefined, undefined] : [rung, bitrateBps / 1e6]),
        response?.bodyBytes,
        response?.protocol,
        ...[
          request.bufferS,
          decision?.[1],
          request.requestMs,
          response?.firstByteMs,
          response?.lastByteMs,
        ].map(short),
        ...[request.appended?.timeMs, isVideo ? (played.get(request) ?? 0) : undefined].map(short),
      ],
    ];
  });
  return csvText([COLUMNS, ...rows]);
}
