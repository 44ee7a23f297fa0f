import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import type { Encoding } from "./plan.js";

const GZIP_HEADER_BYTES = 10;
const GZIP_FLAGS_OFFSET = 3;
const GZIP_HAS_COMMENT = 0x10;
// RFC 7932, section 9.2.
const BROTLI_EMPTY_METADATA = 0x06;
const BROTLI_LAST_BLOCK = 0x03;

function gzipTo(text: string, wireBytes: number): Buffer {
  const plain = gzipSync(text, { level: 1 });
  if (plain.length >= wireBytes) return plain;
  plain.writeUInt8(GZIP_HAS_COMMENT, GZIP_FLAGS_OFFSET);
  const comment = Buffer.from(`${" ".repeat(wireBytes - plain.length - 1)}\0`);
  return Buffer.concat([plain.subarray(0, GZIP_HEADER_BYTES), comment, plain.subarray(GZIP_HEADER_BYTES)]);
}

function brotliTo(text: string, wireBytes: number): Buffer {
  // A flush leaves the stream open, and at the edge of a byte.
  const open = brotliCompressSync(text, {
    finishFlush: constants.BROTLI_OPERATION_FLUSH,
    params: { [constants.BROTLI_PARAM_QUALITY]: 2 },
  });
  const padding = Buffer.alloc(Math.max(0, wireBytes - open.length - 1), BROTLI_EMPTY_METADATA);
  return Buffer.concat([open, padding, Buffer.from([BROTLI_LAST_BLOCK])]);
}

/** Compresses, and pads up to a size: compressors differ between machines, and a site's bytes must not. */
export function compressTo(text: string, encoding: Encoding, wireBytes: number): Buffer {
  return encoding === "gzip" ? gzipTo(text, wireBytes) : brotliTo(text, wireBytes);
}
