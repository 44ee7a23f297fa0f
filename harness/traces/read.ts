import { InputError } from "../errors.js";
import { readTraceBytes } from "./file-bytes.js";
import { decodeTrace, filledLines } from "./file-text.js";
import type { ReadOptions, Trace } from "./trace.js";

export { MOST_TRACE_BYTES, readTraceBytes } from "./file-bytes.js";

export function readTrace(bytes: Uint8Array, name: string, options: ReadOptions = {}): Trace {
  const rows = Array.from(filledLines(decodeTrace(bytes, name).text), (line) =>
    line.text
      .trim()
      .split(/[\s,]+/)
      .map(Number),
  ).filter((row) => row.every(Number.isFinite));
  const periods = rows
    .map(([time = 0, rateMbps = 0], index) => ({
      durationS: (rows[index + 1]?.[0] ?? time + 1) - time,
      rateMbps,
    }))
    .filter((period) => period.durationS > 0);
  if (!periods.some((period) => period.rateMbps > 0)) throw new InputError(`${name}: holds no rate above 0`);
  return { format: options.format ?? "lumos5g", reading: "seconds and Mbit/s", periods };
}

export function readTraceFile(path: string, options: ReadOptions = {}): Trace {
  return readTrace(readTraceBytes(path), path, options);
}
