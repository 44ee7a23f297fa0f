import fc from "fast-check";
import { expect, test } from "vitest";
import { streamHar } from "./har-stream.js";
import { refusalOf } from "./stored.fixture.js";

const awkward = fc.string({ unit: fc.constantFrom("\\", '"', "{", "}", "[", "]", "é", "😀", '"entries":') });
const entries = fc.array(fc.record({ text: awkward, entries: fc.jsonValue({ maxDepth: 2 }) }), {
  maxLength: 4,
});
const har = fc
  .tuple(awkward, entries, fc.nat(2))
  .map(([title, list, indent]) =>
    JSON.stringify({ log: { pages: [{ title }], entries: list, title } }, null, indent),
  );

function read(bytes: Buffer, chunkBytes: number): unknown[] {
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkBytes) }, (_, n) =>
    bytes.subarray(n * chunkBytes, (n + 1) * chunkBytes),
  );
  const seen: unknown[] = [];
  streamHar(chunks, "a.har", (entry) => seen.push(entry()));
  return seen;
}

test("the entries are those of JSON.parse, wherever the chunks end", () => {
  fc.assert(
    fc.property(har, fc.integer({ min: 1, max: 40 }), (text, chunkBytes) => {
      expect(read(Buffer.from(text), chunkBytes)).toEqual(JSON.parse(text).log.entries);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a HAR that is cut anywhere is refused as cut off", () => {
  fc.assert(
    fc.property(har, fc.nat(), (text, place) => {
      const bytes = Buffer.from(text);
      expect(refusalOf(() => read(bytes.subarray(0, 1 + (place % (bytes.length - 1))), 7))).toContain(
        "cut off",
      );
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each([
  [" \n", "is empty"],
  ["<!doctype html>", "It starts with: <!doctype"],
  ['{"name": "x"}', "no list at log.entries"],
  ['{"log": {"entries": [1]}}', "not one list of objects"],
  ['{"log": {"entries": [{}, {"a": oops}]}}', "not valid JSON, in entry 2"],
  ['{"log": {"entries": [{} {}]}}', "not valid JSON, outside"],
])("%j is refused with its cause", (text, cause) => {
  expect(refusalOf(() => read(Buffer.from(text), 100))).toContain(cause);
});
