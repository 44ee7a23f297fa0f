import { evidenceFile } from "../../harness/results/evidence.js";
import type { WaterfallRow } from "../../harness/trial/waterfall.js";

export const SCREENSHOT_NAME = "screenshot.jpg";

export interface LoadedObject extends Pick<WaterfallRow, "url" | "state" | "bodyBytes" | "protocol"> {
  /** These two are the server's. */
  readonly status?: number;
  readonly connection?: string;
  /** Absent for one that only the server saw. */
  readonly times?: Pick<WaterfallRow, "startMs" | "requestMs" | "firstByteMs" | "endMs">;
}

/** Times are milliseconds since the navigation began. */
export interface LoadEvidence {
  /** Since 1970, on the receiver's clock. */
  readonly startMs: number;
  readonly requestMs: number;
  readonly firstByteMs: number;
  readonly domContentLoadedMs: number;
  readonly loadMs: number;
  readonly firstPaintMs?: number;
  readonly largestPaintMs?: number;
  readonly isPageCached: boolean;
  readonly isCachePartlySeen: boolean;
  /** Those that had ended by the load event. */
  readonly objects: readonly LoadedObject[];
}

export const loadFile = evidenceFile<LoadEvidence>("load.json");
