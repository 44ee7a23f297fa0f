import type { Protocol } from "puppeteer-core";
import { describe, expect, it } from "vitest";
import { flowOf } from "./downloads.js";

const timing = { requestTime: 50, connectStart: 2, connectEnd: 9, sendStart: 10, receiveHeadersStart: 14 };

function response(more: object = {}): Protocol.Network.Response {
  return {
    url: "https://a.test/f",
    protocol: "h3",
    status: 200,
    timing,
    ...more,
  } as Protocol.Network.Response;
}

describe("Chromium's account of a download", () => {
  it("turns seconds on its own clock and offsets in milliseconds into the time of day", () => {
    expect(flowOf(response(), 123, 1000)).toEqual({
      url: "https://a.test/f",
      protocol: "h3",
      status: 200,
      bodyBytes: 123,
      connectStartMs: 1_050_002,
      connectEndMs: 1_050_009,
      requestMs: 1_050_010,
      firstByteMs: 1_050_014,
    });
  });

  it("takes -1 for a step not taken, and 0 for a time", () => {
    const reused = response({ timing: { ...timing, connectStart: -1, connectEnd: -1, sendStart: 0 } });
    expect(flowOf(reused, 1, 0)).toMatchObject({
      connectStartMs: 50_000,
      connectEndMs: undefined,
      requestMs: 50_000,
    });
  });

  it("makes up neither a protocol nor timings", () => {
    expect(flowOf(response({ protocol: undefined }), 1, 0).protocol).toBe("");
    expect(() => flowOf(response({ timing: undefined }), 1, 0)).toThrow("no timings");
  });
});
