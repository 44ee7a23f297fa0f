import fc from "fast-check";
import { expect, it } from "vitest";
import { encodeFrame, frameDecoder, KIND } from "./frames.js";

it("writes the kind, the id and the length in network order, then the payload", () => {
  const frame = encodeFrame({ kind: KIND.read, id: 258, payload: Buffer.from("/x") });
  expect(frame.toString("hex")).toBe("05" + "00000102" + "00000002" + "2f78");
});

it("gives the same frames wherever the stream is cut", () => {
  const frame = fc.record({
    kind: fc.nat(255),
    id: fc.nat(2 ** 32 - 1),
    payload: fc.uint8Array({ maxLength: 40 }).map((bytes) => Buffer.from(bytes)),
  });
  const property = fc.property(fc.array(frame), fc.integer({ min: 1, max: 60 }), (frames, step) => {
    const stream = Buffer.concat(frames.map(encodeFrame));
    const decode = frameDecoder();
    const seen = [];
    for (let at = 0; at < stream.length; at += step) seen.push(...decode(stream.subarray(at, at + step)));
    expect(seen).toEqual(frames);
  });
  fc.assert(property, { seed: 1 });
});
