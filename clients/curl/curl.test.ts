import { describe, expect, it } from "vitest";
import { fakeOrigin } from "../../harness/trial/plugins.fixture.js";
import { parseReport, transferFlags } from "./curl.js";

describe("curl", () => {
  it("has its times counted back from the time of day at its end", () => {
    expect(parseReport("1002.000000 0.125 0.25 0.375 0.5 2.0 200 5000000000 0 3 https://a.test/f ")).toEqual({
      url: "https://a.test/f",
      protocol: "h3",
      status: 200,
      bodyBytes: 5e9,
      connectStartMs: 1_000_125,
      connectEndMs: 1_000_250,
      requestMs: 1_000_375,
      firstByteMs: 1_000_500,
      lastByteMs: 1_002_000,
    });
  });

  it("fails with its own message, even after status 200", () => {
    expect(() => parseReport("1002.0 0 0 0 0 2 200 5 18 2 https://a.test/f end of response missing")).toThrow(
      "curl failed with code 18: end of response missing",
    );
  });

  it("gives no flow from a report that is cut short", () => {
    expect(() => parseReport("1002.0 0 0 0 0 2 200 5")).toThrow();
  });

  it("may not fall back from HTTP/3, and is otherwise run alike for both protocols", () => {
    const [h2, h3] = [
      transferFlags("h2", [fakeOrigin(1)], "out"),
      transferFlags("h3", [fakeOrigin(1)], "out"),
    ];
    expect(h3).toContain("--http3-only");
    expect(h3.map((flag) => flag.replace("--http3-only", "--http2"))).toEqual(h2);
    expect(h3.join(" ")).toContain("--resolve origin1.test:443:192.0.2.1");
  });
});
