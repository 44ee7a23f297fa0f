import { InputError } from "../../../harness/errors.js";
import type { SegmentCount } from "./limits.js";
import type { Span } from "./segment-times.js";
import { readPart } from "./text.js";

/** A part of a file, as the file's index gives it. Its times are the media's own. */
export interface Subsegment extends Span {
  readonly range: readonly [first: number, last: number];
}

const MOST_BOXES_BEFORE_INDEX = 1000;
const MOST_INDEX_LEVELS = 4;
const MOST_SIDX_BYTES = 40 + 12 * 0xffff;

export function indexFault(fault: string): InputError {
  return new InputError(
    fault,
    "Package it again with one index for the whole file: Shaka Packager does, and so does MP4Box -profile onDemand.",
  );
}

function findSidx(path: string, first: number, last: number): { at: number; bytes: number } | undefined {
  for (let at = first, boxes = 0; at < last && boxes < MOST_BOXES_BEFORE_INDEX; boxes++) {
    const head = readPart(path, at, 16);
    if (head.length < 16) break;
    const bytes = head.readUInt32BE(0) === 1 ? Number(head.readBigUInt64BE(8)) : head.readUInt32BE(0);
    if (head.toString("latin1", 4, 8) === "sidx") return { at, bytes };
    if (bytes < 8) break;
    at += bytes;
  }
  return undefined;
}

/** ISO/IEC 14496-12, 8.16.3. A box that is cut short throws a RangeError. */
function subsegmentsIn(
  path: string,
  first: number,
  last: number,
  count: SegmentCount,
  level: number,
): Subsegment[] {
  const found = findSidx(path, first, last);
  if (found === undefined) throw indexFault(`it has no index (sidx box) in bytes ${first}-${last}`);
  const box = readPart(path, found.at, Math.min(found.bytes, MOST_SIDX_BYTES));
  const width = box.readUInt8(8) === 0 ? 4 : 8;
  const wide = (at: number): number => (width === 4 ? box.readUInt32BE(at) : Number(box.readBigUInt64BE(at)));
  const timescale = box.readUInt32BE(16);
  const references = box.readUInt16BE(22 + 2 * width);
  count.add(references);
  let time = wide(20);
  let start = found.at + found.bytes + wide(20 + width);
  return Array.from({ length: references }, (_, index) => 24 + 2 * width + 12 * index).flatMap((at) => {
    const isIndex = box.readUInt8(at) >= 0x80;
    const [bytes, duration] = [box.readUInt32BE(at) & 0x7fffffff, box.readUInt32BE(at + 4)];
    if (timescale === 0 || bytes === 0) throw new RangeError();
    if (isIndex !== box.readUInt8(24 + 2 * width) >= 0x80 || level > MOST_INDEX_LEVELS) {
      throw indexFault("its index is a chain of sidx boxes, which the player cannot follow");
    }
    const range = [start, start + bytes - 1] as const;
    const startS = time / timescale;
    start += bytes;
    time += duration;
    return isIndex
      ? subsegmentsIn(path, ...range, count, level + 1)
      : [{ range, startS, durationS: duration / timescale }];
  });
}

export function readSidx(
  path: string,
  [first, last]: readonly [number, number],
  count: SegmentCount,
): Subsegment[] {
  const subsegments = subsegmentsIn(path, first, last, count, 1);
  const end = subsegments.at(-1)?.range[1];
  if (end !== undefined && /^(styp|sidx|moof)$/.test(readPart(path, end + 5, 4).toString("latin1"))) {
    throw indexFault("its first index (sidx box) covers only a part of it, and the player reads no other");
  }
  return subsegments;
}
