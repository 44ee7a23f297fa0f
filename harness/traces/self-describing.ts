import { isDeepStrictEqual } from "node:util";
import { InputError } from "../errors.js";
import { checkTraceSize } from "./file-bytes.js";
import { readTrace } from "./read.js";
import { isSyntheticFile, SYNTHETIC_NOTE } from "./synth/generate.js";
import type { Trace } from "./trace.js";

function readsAs(bytes: Uint8Array, trace: Trace): boolean {
  try {
    return isDeepStrictEqual(readTrace(bytes, "").periods, trace.periods);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** Durations and not times, since a column of times cannot say how long the last row lasts. */
function csvLines({ periods }: Trace): string[] {
  const [first] = periods;
  const header = [
    "duration_s",
    "rate_mbps",
    ...(first?.rttMs === undefined ? [] : ["rtt_ms"]),
    ...(first?.uplinkMbps === undefined ? [] : ["uplink_mbps"]),
  ];
  const rows = periods.map(({ durationS, rateMbps, rttMs, uplinkMbps }) =>
    [durationS, rateMbps, rttMs, uplinkMbps].filter((value) => value !== undefined).join(),
  );
  return [header.join(), ...rows];
}

/** A file that reads as `trace` with no flags: `bytes` themselves if they do, else CSV with named units. */
export function selfDescribing(bytes: Uint8Array, trace: Trace, name: string): Uint8Array {
  if (readsAs(bytes, trace)) return bytes;
  const notes = isSyntheticFile(bytes) ? [SYNTHETIC_NOTE] : [];
  const csv = Buffer.from([...notes, ...csvLines(trace), ""].join("\n"));
  checkTraceSize(`${name}, rewritten as CSV`, csv.length);
  return csv;
}
