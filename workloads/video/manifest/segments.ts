import { join } from "node:path";
import { InputError } from "../../../harness/errors.js";
import { quoted } from "../../../harness/study/quoted.js";
import { type ByteRange, numberOf, rangeOf, required } from "./attributes.js";
import { measureFiles, rangeWithin } from "./files.js";
import type { SegmentCount } from "./limits.js";
import { within } from "./refusal-place.js";
import { offsetSOf, type SegmentTime, type Span, segmentTimesOf } from "./segment-times.js";
import { indexFault, readSidx } from "./sidx.js";
import { filled, pathOf, type TemplateValues } from "./urls.js";
import { readCues } from "./webm-cues.js";
import { childOf, childrenOf, type Element } from "./xml.js";

export interface Part {
  readonly path: string;
  readonly range?: ByteRange | undefined;
}

export type Segment = Part & Span;

export interface Segments {
  readonly headers: readonly Part[];
  readonly media: readonly Segment[];
}

/** What all the representations of a manifest share. */
export interface Reading {
  readonly folder: string;
  readonly periodS: number;
  readonly count: SegmentCount;
}

export interface Addressing {
  /** The SegmentBase, SegmentList or SegmentTemplate, with all that it inherits. */
  readonly info: Element;
  readonly baseUrl: string;
  readonly values: TemplateValues;
  readonly mimeType: string;
}

function initializationOf({ info, baseUrl, values, mimeType }: Addressing): Part[] {
  const element = childOf(info, "Initialization");
  const url = element?.attributes.sourceURL ?? info.attributes.initialization;
  if (url === undefined && element === undefined && !/mp4|webm/.test(mimeType)) return [];
  return [{ path: pathOf(filled(url ?? "", values), baseUrl), range: element && rangeOf(element, "range") }];
}

function indexedSegments(addressing: Addressing, { folder, count }: Reading): Segments {
  const { info, baseUrl, mimeType } = addressing;
  const path = pathOf("", baseUrl);
  const stated = rangeOf(info, "indexRange");
  const isWebm = mimeType.includes("webm");
  if (isWebm) {
    required(stated, info, "indexRange");
    required(childOf(info, "Initialization"), info, "Initialization");
  }
  const range = rangeWithin(stated ?? [0, undefined], path, measureFiles(folder, [path]).get(path) ?? 0);
  const subsegments = within(quoted(path), () => {
    try {
      return (isWebm ? readCues : readSidx)(join(folder, path), range, count);
    } catch (error) {
      throw error instanceof RangeError ? indexFault("its index is damaged or cut short") : error;
    }
  });
  const offsetS = offsetSOf(info);
  return {
    headers: [...initializationOf(addressing), { path }],
    media: subsegments.map((part) => ({ ...part, path, startS: part.startS - offsetS })),
  };
}

/** dash.js pairs each SegmentURL with an S, blind to @r, so the served timeline has one S for each. */
function spellOut(timeline: Element, times: readonly SegmentTime[]): void {
  timeline.children = times.map(({ time, duration }) => ({
    name: "S",
    attributes: { t: String(time), d: String(duration) },
    children: [],
    text: "",
  }));
}

function namedSegments(addressing: Addressing, { periodS, count }: Reading): Segments {
  const { info, baseUrl, values } = addressing;
  const isList = info.name === "SegmentList";
  const times = segmentTimesOf(info, periodS, count);
  const timeline = childOf(info, "SegmentTimeline");
  if (isList && timeline !== undefined) spellOut(timeline, times);
  const urls = childrenOf(info, "SegmentURL");
  const firstNumber = Math.trunc(numberOf(info, "startNumber", 0) ?? 1);
  const lastNumber = numberOf(info, "endNumber", 0) || Number.POSITIVE_INFINITY;
  const media = times.flatMap(({ time, startS, durationS }, index): Segment[] => {
    if (firstNumber + index > lastNumber || !isPlayed({ startS, durationS }, periodS)) return [];
    const fill = (url: string): string => filled(url, { ...values, Number: firstNumber + index, Time: time });
    // dash.js fills a template twice, which matters where $$ leaves a dollar sign.
    if (!isList) {
      const url = fill(fill(required(info.attributes.media, info, "media")));
      return [{ path: pathOf(url, baseUrl), startS, durationS }];
    }
    const entry = urls[index];
    if (entry === undefined) {
      throw new InputError(
        `its SegmentTimeline has ${times.length} segments, but its list has ${urls.length}`,
      );
    }
    const path = pathOf(fill(entry.attributes.media ?? ""), baseUrl);
    return [{ path, range: rangeOf(entry, "mediaRange"), startS, durationS }];
  });
  return { headers: initializationOf(addressing), media };
}

function isPlayed({ startS, durationS }: Span, periodS: number): boolean {
  return startS < periodS && startS + durationS > 1e-9;
}

function checkWhole(info: Element): void {
  const entries = childOf(info, "SegmentTimeline")?.children ?? [];
  if (![info, ...entries].some(({ attributes }) => "k" in attributes)) return;
  throw new InputError("it has partial segments (@k, $SubNumber$)", "Package it again with whole segments.");
}

/** What dash.js requests of one representation, if it plays it from start to end. */
export function segmentsOf(addressing: Addressing, reading: Reading): Segments {
  const { info } = addressing;
  checkWhole(info);
  const isIndexed = info.name === "SegmentBase" || "indexRange" in info.attributes;
  const { headers, media } = (isIndexed ? indexedSegments : namedSegments)(addressing, reading);
  const played = media.filter((segment) => isPlayed(segment, reading.periodS));
  if (played.length > 0) return { headers, media: played };
  throw new InputError(
    `it has no segment within the ${reading.periodS} s of the period`,
    "Check its segments' times against presentationTimeOffset.",
  );
}
