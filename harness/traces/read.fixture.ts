import { refusalOf } from "../study/refusal.fixture.js";
import { readTrace } from "./read.js";
import type { ReadOptions, Trace } from "./trace.js";

export function traceOf(text: string, options?: ReadOptions): Trace {
  return readTrace(Buffer.from(text), "t", options);
}

/** Each period as [seconds, Mbit/s]. */
export function stepsOf(text: string, options?: ReadOptions): number[][] {
  return traceOf(text, options).periods.map(({ durationS, rateMbps }) => [durationS, rateMbps]);
}

export function refusalFor(text: string, options?: ReadOptions): string {
  return refusalOf(() => traceOf(text, options));
}
