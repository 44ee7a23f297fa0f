// Each function makes a compressed body longer by `extraBytes`, with bytes that its decoder must skip.

const GZIP_HEADER_BYTES = 10;
const GZIP_FCOMMENT = 0x10;

/** A comment (RFC 1952, 2.3.1), in a header that has no optional field yet. */
export function padGzip(bytes: Uint8Array, extraBytes: number): Uint8Array {
  const header = Buffer.from(bytes.subarray(0, GZIP_HEADER_BYTES));
  header[3] = GZIP_FCOMMENT;
  const comment = Buffer.alloc(extraBytes, " ").fill(0, extraBytes - 1);
  return Buffer.concat([header, comment, bytes.subarray(GZIP_HEADER_BYTES)]);
}

const EMPTY_STORED_BLOCK = Uint8Array.of(0, 0, 0, 0xff, 0xff);

/** Empty stored blocks (RFC 1951, 3.2.4) after zlib's header. Up to four bytes short. */
export function padDeflate(bytes: Uint8Array, extraBytes: number): Uint8Array {
  const blocks = Buffer.alloc(extraBytes - (extraBytes % EMPTY_STORED_BLOCK.length), EMPTY_STORED_BLOCK);
  return Buffer.concat([bytes.subarray(0, 2), blocks, bytes.subarray(2)]);
}

const EMPTY_METADATA = 0b000110;
const METADATA_WITH_LENGTH_BYTE = 0b010110;

/** Metadata blocks (RFC 7932, 9.2), in a stream whose last byte is a block of its own. */
export function padBrotli(bytes: Uint8Array, extraBytes: number): Uint8Array {
  const blocks = Buffer.alloc(extraBytes, EMPTY_METADATA);
  for (let at = 0; extraBytes - at > 2; ) {
    const skipped = Math.min(256, extraBytes - at - 2);
    at = blocks.writeUInt16LE(METADATA_WITH_LENGTH_BYTE | ((skipped - 1) << 6), at) + skipped;
  }
  return Buffer.concat([bytes.subarray(0, -1), blocks, bytes.subarray(-1)]);
}

const SKIPPABLE_MAGIC = 0x184d2a50;
const SKIPPABLE_HEADER_BYTES = 8;

/** A skippable frame (RFC 8878, 3.1.2). Up to seven bytes short. */
export function padZstd(bytes: Uint8Array, extraBytes: number): Uint8Array {
  if (extraBytes < SKIPPABLE_HEADER_BYTES) return bytes;
  const frame = Buffer.alloc(extraBytes);
  frame.writeUInt32LE(SKIPPABLE_MAGIC, 0);
  frame.writeUInt32LE(extraBytes - SKIPPABLE_HEADER_BYTES, 4);
  return Buffer.concat([bytes, frame]);
}
