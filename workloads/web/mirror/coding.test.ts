import { execFileSync, spawnSync } from "node:child_process";
import zlib from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeBody, encodeBody } from "./coding.js";

const TEXT = Buffer.from(
  Array.from({ length: 3000 }, (_, n) => `.c${n} { top: ${(n * n) % 977}px }\n`).join(""),
);

test.each([
  ["gzip", 0],
  ["br", 0],
  ["deflate", 4],
  ["zstd", 7],
])("%s keeps any content, and pads to at most %i bytes under the recorded size", (coding, slackBytes) => {
  const bodies = fc.uint8Array({ minLength: 1, maxLength: 300 }).map((part) => Buffer.alloc(4000, part));
  fc.assert(
    fc.property(bodies, fc.oneof(fc.nat(10), fc.nat(1500)), (body, extraBytes) => {
      const wireBytes = encodeBody(body, coding).length + extraBytes;
      const encoded = encodeBody(body, coding, wireBytes);
      expect(encoded.length).toBeLessThanOrEqual(wireBytes);
      expect(encoded.length).toBeGreaterThanOrEqual(wireBytes - slackBytes);
      expect(body.equals(decodeBody(encoded, coding))).toBe(true);
    }),
    { seed: 1, numRuns: 80 },
  );
});

test.for(["gzip", "zstd"])(
  "the %s program reads a padded body, and we read what it streams",
  (name, { skip }) => {
    skip(spawnSync(name, ["--version"]).status !== 0, `${name} is not installed`);
    expect(execFileSync(name, ["-dc"], { input: encodeBody(TEXT, name, 40_000) }).equals(TEXT)).toBe(true);
    const large = Buffer.alloc(5e6, "abc");
    expect(large.equals(decodeBody(execFileSync(name, ["-c"], { input: large }), name))).toBe(true);
  },
);

test("a body that its server compressed hard is compressed as hard, if there is time", () => {
  const wireBytes = zlib.brotliCompressSync(TEXT).length + 5;
  expect(encodeBody(TEXT, "br", wireBytes).length).toBe(wireBytes);
  expect(encodeBody(TEXT, "br", wireBytes, { remainingMs: 0 }).length).toBeGreaterThan(wireBytes);
});

test("a size far above the plain body's is not believed", () => {
  expect(encodeBody(TEXT, "gzip", 1e12).length).toBe(zlib.gzipSync(TEXT).length);
});

test("codings in a list apply in order", () => {
  const encoded = encodeBody(TEXT, "GZIP, identity, br");
  expect(zlib.gunzipSync(zlib.brotliDecompressSync(encoded)).equals(TEXT)).toBe(true);
  expect(TEXT.equals(decodeBody(encoded, "gzip, br"))).toBe(true);
});

test("deflate is read without its wrapper too", () => {
  expect(TEXT.equals(decodeBody(zlib.deflateRawSync(TEXT), "deflate"))).toBe(true);
});
