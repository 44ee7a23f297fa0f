import zlib from "node:zlib";
import { padBrotli, padDeflate, padGzip, padZstd } from "./padding.js";
import { compressZstd, decompressZstd } from "./zstd.js";

interface Codec {
  /** A server's usual level, then the slower ones with their rough cost. */
  readonly usualLevel: number;
  readonly harder: readonly { readonly level: number; readonly msPerMB: number }[];
  compress(bytes: Uint8Array, level: number): Uint8Array;
  decompress(bytes: Uint8Array): Uint8Array;
  pad(bytes: Uint8Array, extraBytes: number): Uint8Array;
}

/** Time for the slower levels. It is estimated, not measured, so that one input always gives one mirror. */
export interface Effort {
  remainingMs: number;
}

export function newEffort(): Effort {
  return { remainingMs: 5000 };
}

const LAST_EMPTY_BROTLI_BLOCK = Uint8Array.of(0b11);

/** A flush ends on a whole byte, which leaves a place for padding before the last block. */
function compressBrotli(bytes: Uint8Array, level: number): Uint8Array {
  const { BROTLI_OPERATION_FLUSH, BROTLI_PARAM_QUALITY, BROTLI_PARAM_SIZE_HINT } = zlib.constants;
  const flushed = zlib.brotliCompressSync(bytes, {
    finishFlush: BROTLI_OPERATION_FLUSH,
    params: { [BROTLI_PARAM_QUALITY]: level, [BROTLI_PARAM_SIZE_HINT]: bytes.length },
  });
  return Buffer.concat([flushed, LAST_EMPTY_BROTLI_BLOCK]);
}

/** Some servers leave out zlib's wrapper, and browsers forgive them. */
function inflate(bytes: Uint8Array): Uint8Array {
  try {
    return zlib.inflateSync(bytes);
  } catch {
    return zlib.inflateRawSync(bytes);
  }
}

const GZIP: Codec = {
  usualLevel: 6,
  harder: [{ level: 9, msPerMB: 150 }],
  compress: (bytes, level) => zlib.gzipSync(bytes, { level }),
  decompress: (bytes) => zlib.gunzipSync(bytes),
  pad: padGzip,
};

const DEFLATE: Codec = {
  ...GZIP,
  compress: (bytes, level) => zlib.deflateSync(bytes, { level }),
  decompress: inflate,
  pad: padDeflate,
};

const BROTLI: Codec = {
  usualLevel: 5,
  harder: [
    { level: 9, msPerMB: 400 },
    { level: 11, msPerMB: 3000 },
  ],
  compress: compressBrotli,
  decompress: (bytes) => zlib.brotliDecompressSync(bytes),
  pad: padBrotli,
};

const ZSTD: Codec = {
  usualLevel: 3,
  harder: [
    { level: 12, msPerMB: 100 },
    { level: 19, msPerMB: 800 },
  ],
  compress: compressZstd,
  decompress: decompressZstd,
  pad: padZstd,
};

const CODECS: ReadonlyMap<string, Codec> = new Map([
  ["gzip", GZIP],
  ["x-gzip", GZIP],
  ["deflate", DEFLATE],
  ["br", BROTLI],
  ["zstd", ZSTD],
]);

/** In the order in which they were applied. */
export function codingsOf(contentEncoding: string | undefined): string[] {
  return (contentEncoding ?? "")
    .split(",")
    .map((name) => name.trim().toLowerCase())
    .filter((name) => name !== "" && name !== "identity");
}

export function isKnownCoding(contentEncoding: string | undefined): boolean {
  return codingsOf(contentEncoding).every((name) => CODECS.has(name));
}

function codecsOf(contentEncoding: string | undefined): Codec[] {
  return isKnownCoding(contentEncoding)
    ? codingsOf(contentEncoding).flatMap((name) => CODECS.get(name) ?? [])
    : [];
}

/** No compressor makes its input much longer, so a larger size is a mistake of the recording. */
export function isPlausibleWireSize(wireBytes: number | undefined, plainBytes: number): wireBytes is number {
  return (
    wireBytes !== undefined &&
    Number.isInteger(wireBytes) &&
    wireBytes > 0 &&
    wireBytes <= plainBytes * 1.05 + 300
  );
}

function compressToSize(codec: Codec, bytes: Uint8Array, wireBytes: number, effort: Effort): Uint8Array {
  let best = codec.compress(bytes, codec.usualLevel);
  for (const { level, msPerMB } of codec.harder) {
    const costMs = 5 + (bytes.length / 1e6) * msPerMB;
    if (best.length <= wireBytes || costMs > effort.remainingMs) break;
    effort.remainingMs -= costMs;
    const smaller = codec.compress(bytes, level);
    if (smaller.length < best.length) best = smaller;
  }
  return best.length < wireBytes ? codec.pad(best, wireBytes - best.length) : best;
}

/** Comes as near to `wireBytes` as it can. Under an unknown coding the bytes stay as they are. */
export function encodeBody(
  bytes: Uint8Array,
  contentEncoding: string | undefined,
  wireBytes?: number,
  effort: Effort = newEffort(),
): Uint8Array {
  if (bytes.length === 0) return bytes;
  return codecsOf(contentEncoding).reduce(
    (body, codec, index, all) =>
      index === all.length - 1 && isPlausibleWireSize(wireBytes, bytes.length)
        ? compressToSize(codec, body, wireBytes, effort)
        : codec.compress(body, codec.usualLevel),
    bytes,
  );
}

/** Throws on damaged data. Under an unknown coding the bytes stay as they are. */
export function decodeBody(bytes: Uint8Array, contentEncoding: string | undefined): Uint8Array {
  if (bytes.length === 0) return bytes;
  return codecsOf(contentEncoding).reduceRight((body, codec) => codec.decompress(body), bytes);
}
