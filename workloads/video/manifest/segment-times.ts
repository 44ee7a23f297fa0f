import { InputError } from "../../../harness/errors.js";
import { numberOf, required } from "./attributes.js";
import type { SegmentCount } from "./limits.js";
import { childOf, childrenOf, type Element } from "./xml.js";

export interface Span {
  /** From the start of the period. It may reach outside the period. */
  readonly startS: number;
  readonly durationS: number;
}

export interface SegmentTime extends Span {
  /** In units of the timescale, as $Time$ stands for it. */
  readonly time: number;
  readonly duration: number;
}

/** dash.js looks for the next segment this far behind the last, and ends the video if none is there. */
const BRIDGED_GAP_S = 0.01;

export function timescaleOf(info: Element): number {
  return numberOf(info, "timescale", 1) ?? 1;
}

export function offsetSOf(info: Element): number {
  return (numberOf(info, "presentationTimeOffset", 0) ?? 0) / timescaleOf(info);
}

function timelineTimes(
  info: Element,
  timeline: Element,
  periodS: number,
  count: SegmentCount,
): SegmentTime[] {
  const [timescale, offsetS] = [timescaleOf(info), offsetSOf(info)];
  const entries = childrenOf(timeline, "S");
  const times: SegmentTime[] = [];
  let time = 0;
  for (const [index, entry] of entries.entries()) {
    const duration = Math.trunc(required(numberOf(entry, "d", 1), entry, "d"));
    const start = Math.trunc(numberOf(entry, "t", 0) ?? time);
    const previous = times.at(-1);
    if (previous !== undefined && (start <= previous.time || (start - time) / timescale > BRIDGED_GAP_S)) {
      throw new InputError(
        `its SegmentTimeline ${start > time ? "has a gap" : "goes back"} from t=${time} to t=${start}`,
        "The player would stop there. Package the video again, with continuous times.",
      );
    }
    time = start;
    const next = entries[index + 1];
    const nextTime = next && numberOf(next, "t", 0);
    const endS = nextTime === undefined ? periodS + offsetS : nextTime / timescale;
    const repeats = Math.trunc(numberOf(entry, "r", -(2 ** 31)) ?? 0);
    // A quotient that is whole but for rounding must not add a segment.
    const filling = Math.max(Math.ceil((endS * timescale - time) / duration - 1e-9), 1);
    const segments = repeats < 0 ? filling : repeats + 1;
    count.add(segments);
    for (let made = 0; made < segments; made++, time += duration) {
      times.push({ time, duration, startS: time / timescale - offsetS, durationS: duration / timescale });
    }
  }
  return times;
}

/** Without a timeline, dash.js leaves presentationTimeOffset out of $Time$. */
function evenTimes(info: Element, periodS: number, count: SegmentCount, most: number): SegmentTime[] {
  const timescale = timescaleOf(info);
  const stated = numberOf(info, "duration", 1e-3);
  if (most > 1 && (info.name === "SegmentList" || /\$(Number|Time)/.test(info.attributes.media ?? ""))) {
    required(stated, info, "duration");
  }
  const duration = stated ?? periodS * timescale;
  const durationS = stated === undefined ? periodS : stated / timescale;
  const length = Math.min(Math.ceil(periodS / durationS), most);
  count.add(length);
  return Array.from({ length }, (_, index) => ({
    time: Math.round(index * duration),
    duration,
    startS: Number((index * durationS).toFixed(5)),
    durationS,
  }));
}

/** The times of a SegmentTemplate or SegmentList, from its first segment on. */
export function segmentTimesOf(info: Element, periodS: number, count: SegmentCount): SegmentTime[] {
  const timeline = childOf(info, "SegmentTimeline");
  if (timeline !== undefined) return timelineTimes(info, timeline, periodS, count);
  const most = info.name === "SegmentList" ? childrenOf(info, "SegmentURL").length : Number.POSITIVE_INFINITY;
  return evenTimes(info, periodS, count, most);
}
