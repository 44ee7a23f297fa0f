import type { SegmentCount } from "./limits.js";
import { indexFault, type Subsegment } from "./sidx.js";
import { readPart } from "./text.js";

const ID = {
  segment: 0x18538067,
  info: 0x1549a966,
  duration: 0x4489,
  cues: 0x1c53bb6b,
  cuePoint: 0xbb,
  cueTime: 0xb3,
  trackPositions: 0xb7,
  clusterPosition: 0xf1,
} as const;
/** As much as dash.js reads in search of the duration. */
const HEAD_BYTES = 8193;
const MOST_CUES_BYTES = 8 * 2 ** 20;
/** dash.js takes the times for milliseconds, whatever the TimestampScale. */
const TIMESCALE = 1000;

interface Ebml {
  readonly id: number;
  readonly start: number;
  readonly bytes: number;
  /** As much of it as was read. */
  readonly body: Buffer;
}

function unsigned(bytes: Uint8Array, high = 0): number {
  return bytes.reduce((value, byte) => value * 256 + byte, high);
}

/** RFC 8794: the leading zeros of an ID or a size give its width. */
function* elementsIn(data: Buffer): Generator<Ebml> {
  for (let at = 0; at < data.length; ) {
    const sizeAt = at + Math.clz32(data.readUInt8(at)) - 23;
    const lead = data.readUInt8(sizeAt);
    const width = Math.clz32(lead) - 23;
    const start = sizeAt + width;
    const bytes = unsigned(data.subarray(sizeAt + 1, start), lead & (0xff >> width));
    yield {
      id: unsigned(data.subarray(at, sizeAt)),
      start,
      bytes,
      body: data.subarray(start, start + bytes),
    };
    at = start + bytes;
  }
}

function find(data: Buffer, name: keyof typeof ID): Ebml {
  for (const element of elementsIn(data)) if (element.id === ID[name]) return element;
  throw indexFault(`its WebM index lacks the element "${name}"`);
}

export function readCues(
  path: string,
  [first, last]: readonly [number, number],
  count: SegmentCount,
): Subsegment[] {
  const segment = find(readPart(path, 0, HEAD_BYTES), "segment");
  const duration = find(find(segment.body, "info").body, "duration").body;
  const end = {
    time: duration.length === 4 ? duration.readFloatBE() : duration.readDoubleBE(),
    at: segment.bytes,
  };
  const cues = find(readPart(path, first, Math.min(last - first + 1, MOST_CUES_BYTES)), "cues");
  if (cues.body.length < cues.bytes) throw new RangeError();
  const points: { time: number; at: number }[] = [];
  for (const { id, body } of elementsIn(cues.body)) {
    if (id !== ID.cuePoint) continue;
    count.add(1);
    const position = find(find(body, "trackPositions").body, "clusterPosition");
    points.push({ time: unsigned(find(body, "cueTime").body), at: unsigned(position.body) });
  }
  return points.map(({ time, at }, index) => {
    const next = points[index + 1] ?? end;
    if (next.at <= at) throw indexFault("its WebM index has several cues for one cluster");
    const range = [segment.start + at, segment.start + next.at - 1] as const;
    return { range, startS: time / TIMESCALE, durationS: (next.time - time) / TIMESCALE };
  });
}
