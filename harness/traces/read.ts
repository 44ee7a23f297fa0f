import { InputError } from "../errors.js";
import { unknownName } from "../study/nearest.js";
import { checkTraceSize } from "./file-bytes.js";
import { decodeTrace, filledLines } from "./file-text.js";
import { parseRateUnit, TRACE_FORMATS } from "./formats.js";
import { parseIfJson } from "./readers/json.js";
import { READERS } from "./readers/list.js";
import type { Reader, Source } from "./readers/reader.js";
import { findLayout } from "./table/layout.js";
import type { ReadOptions, Trace } from "./trace.js";

export { MOST_TRACE_BYTES, readTraceBytes } from "./file-bytes.js";

function sourceOf(bytes: Uint8Array, name: string): Source {
  checkTraceSize(name, bytes.length);
  const text = decodeTrace(bytes, name);
  if (filledLines(text.text).next().done) throw new InputError(`${name}: the trace is empty`);
  const json = parseIfJson(text);
  return json === undefined ? { ...text, layout: findLayout(text) } : { ...text, json };
}

function readerNamed(format: string): [string, Reader] {
  const found = Object.entries(READERS).find(([name]) => name === format.trim().toLowerCase());
  if (found === undefined) throw unknownName("trace format", format, TRACE_FORMATS);
  return found;
}

function readerFor(source: Source): [string, Reader] {
  const found = Object.entries(READERS).find(([, reader]) => reader.recognises(source));
  if (found !== undefined) return found;
  throw new InputError(
    `${source.name}: ${source.json === undefined ? "found no rows of times and rates" : "this JSON is not a trace"}`,
    "A table of your own has a header such as time_s,rate_mbps, and rows of numbers under it.",
    `The formats, which --trace-format names, are: ${TRACE_FORMATS.join(", ")}.`,
  );
}

/** `name` is for messages only: the format follows from the content. */
export function readTrace(bytes: Uint8Array, name: string, options: ReadOptions = {}): Trace {
  const named = options.format === undefined ? undefined : readerNamed(options.format);
  const unit = options.unit === undefined ? undefined : parseRateUnit(options.unit);
  const source = sourceOf(bytes, name);
  const [format, reader] = named ?? readerFor(source);
  const { reading, periods } = reader.read(source, { isFormat: named !== undefined, unit });
  if (periods.length === 0) throw new InputError(`${name}: the trace is empty: no rate lasts any time`);
  if (periods.every(({ rateMbps }) => rateMbps === 0)) {
    throw new InputError(
      `${name}: every rate is 0, so nothing could cross this link`,
      `It was read as: ${reading}.`,
    );
  }
  return { format, reading, periods };
}
