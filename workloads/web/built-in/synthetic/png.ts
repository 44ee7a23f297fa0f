import { crc32, deflateSync } from "node:zlib";
import { seededBytes } from "./random.js";

const SIGNATURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);
const SIDE_PIXELS = 4;
/** Length, type and checksum. */
const FRAMING_BYTES = 12;
/** A decoder may hold a whole chunk in memory, or refuse a large one. */
const PADDING_CHUNK_BYTES = 32768;

function chunk(type: string, data: Buffer): Buffer[] {
  const head = Buffer.alloc(8);
  head.writeUInt32BE(data.length);
  head.write(type, 4, "latin1");
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32BE(crc32(data, crc32(type)));
  return [head, data, checksum];
}

/** Private chunks, which decoders skip. */
function padding(noise: Buffer): Buffer[] {
  const count = Math.ceil(noise.length / PADDING_CHUNK_BYTES);
  const edge = (index: number): number => Math.floor((index * noise.length) / count);
  return Array.from({ length: count }, (_, index) =>
    chunk("paDd", noise.subarray(edge(index) + FRAMING_BYTES, edge(index + 1))),
  ).flat();
}

/** A tiny picture in a file of exactly this size: as costly to fetch as a photograph, but not to decode. */
export function paddedPng(seed: string, bytes: number): Buffer {
  const header = Buffer.from([0, 0, 0, SIDE_PIXELS, 0, 0, 0, SIDE_PIXELS, 8, 2, 0, 0, 0]);
  const unfiltered = Buffer.from([0]);
  const rows = Array.from({ length: SIDE_PIXELS }, (_, row) => [
    unfiltered,
    seededBytes(`${seed} ${row}`, 3 * SIDE_PIXELS),
  ]);
  // Stored, since versions of zlib compress differently.
  const pixels = deflateSync(Buffer.concat(rows.flat()), { level: 0 });
  const start = Buffer.concat([SIGNATURE, ...chunk("IHDR", header)]);
  const end = Buffer.concat([...chunk("IDAT", pixels), ...chunk("IEND", Buffer.alloc(0))]);
  // The pixels come last, so that nothing shows until the whole file is there.
  return Buffer.concat([start, ...padding(seededBytes(seed, bytes - start.length - end.length)), end]);
}
