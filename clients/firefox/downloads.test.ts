import { describe, expect, it } from "vitest";
import { type Channel, flowOf } from "./downloads.js";

const channel: Channel = {
  url: "https://a.test/f",
  protocolVersion: "h2",
  responseStatus: 200,
  encodedBodySize: 123,
  asyncOpenTime: 1_000_000,
  connectStartTime: 1_002_500,
  connectEndTime: 1_009_000,
  requestStartTime: 1_010_000,
  responseStartTime: 1_014_000,
};

describe("Firefox's account of a download", () => {
  it("turns microseconds into milliseconds", () => {
    expect(flowOf(channel)).toEqual({
      url: "https://a.test/f",
      protocol: "h2",
      status: 200,
      bodyBytes: 123,
      connectStartMs: 1002.5,
      connectEndMs: 1009,
      requestMs: 1010,
      firstByteMs: 1014,
    });
  });

  it("starts at the request, not in 1970, where it did not time the connection", () => {
    const untimed = { ...channel, connectStartTime: 0, connectEndTime: 0 };
    expect(flowOf(untimed)).toMatchObject({ connectStartMs: 1000, connectEndMs: undefined });
  });

  it("fails with the channel's error", () => {
    expect(() => flowOf({ ...channel, error: "NS_ERROR_NET_RESET" })).toThrow("NS_ERROR_NET_RESET");
  });
});
