import { describe, expect, it } from "vitest";
import { roughBytes, roughDuration } from "./rough.js";

describe("rough figures", () => {
  it.each([
    [1_234_567_890, "1.2 GB"],
    [999_999_999, "1 GB"],
    [2 ** 24, "17 MB"],
  ])("show %d bytes as %s", (bytes, text) => {
    expect(roughBytes(bytes)).toBe(text);
  });

  it.each([
    [119_400, "119 s"],
    [119_600, "2 min"],
    [119 * 60_000, "119 min"],
    [150 * 60_000, "2.5 h"],
  ])("show %d ms as %s", (ms, text) => {
    expect(roughDuration(ms)).toBe(text);
  });
});
