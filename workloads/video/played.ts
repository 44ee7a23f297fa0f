import { sum } from "../../harness/trial/reading.js";
import type { Request } from "./player/log.js";
import type { VideoEvidence } from "./record.js";

/** Less than a frame: rounding, where two chunks meet or playback ends. */
const LEAST_PLAYED_S = 0.01;

/** A stretch of the video that was shown from one download. */
export interface Played {
  readonly request: Request;
  readonly fromS: number;
  readonly playedS: number;
  readonly mbps: number;
}

/**
 * In the order of playback. dash.js's own rules may fetch a chunk again at a higher rung; from where the
 * playhead was when that arrived, the later one counts.
 */
export function playedChunks({ requests, rungs, playedS: shown }: VideoEvidence): Played[] {
  const takenFromS = new Map<number, number>();
  const played = requests.toReversed().flatMap((request): Played[] => {
    const { chunk, appended } = request;
    if (chunk?.track !== "video" || appended === undefined) return [];
    const isFirst =
      requests.find(
        (each) => each.appended && each.chunk?.track === "video" && each.chunk.startS === chunk.startS,
      ) === request;
    const fromS = isFirst ? chunk.startS : Math.max(chunk.startS, appended.positionS);
    const toS = takenFromS.get(chunk.startS) ?? chunk.startS + chunk.durationS;
    takenFromS.set(chunk.startS, Math.min(fromS, toS));
    const playedS = sum(shown.map(([from, to]) => Math.max(0, Math.min(to, toS) - Math.max(from, fromS))));
    const mbps = (rungs.find(({ id }) => id === chunk.rungId)?.bitrateBps ?? Number.NaN) / 1e6;
    return playedS < LEAST_PLAYED_S ? [] : [{ request, fromS, playedS, mbps }];
  });
  return played.sort((a, b) => a.fromS - b.fromS);
}
