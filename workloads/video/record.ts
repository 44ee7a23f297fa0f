import { evidenceFile } from "../../harness/results/evidence.js";
import type { PlayerLog } from "./player/log.js";

export interface VideoEvidence extends PlayerLog {
  /** The video's rungs, lowest first. */
  readonly rungs: readonly { readonly id: string; readonly bitrateBps: number }[];
  /** How much was to be played. */
  readonly playbackS: number;
  /** How long the rule took, by where the chunk starts. Empty for dash.js's own. */
  readonly decisions: readonly (readonly [startS: number, ms: number])[];
}

export const videoFile = evidenceFile<VideoEvidence>("video.json");
