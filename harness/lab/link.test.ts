import { describe, expect, it } from "vitest";
import { planStudy } from "../study/planning.js";
import { folderWith, traceSchema, traceStudy } from "../traces/trace-study.fixture.js";
import { linkOf, whyNoLink } from "./link.js";

describe("a link", () => {
  it("has a queue of two 10 ms round trips, and no impairment", () => {
    expect(linkOf({ link: "1gbit" })).toMatchObject({
      meanBps: 1e9,
      peakBps: 1e9,
      bdpBytes: 1_250_000,
      queueBytes: 2_500_000,
      rttMs: 0,
      jitterMs: 0,
      lossShare: 0,
      reorderShare: 0,
      frameBytes: 1514,
    });
  });

  it("has room for a first flight however slow it is", () => {
    expect(linkOf({ link: "100kbit" }).queueBytes).toBe(20 * 1514);
    expect(linkOf({ link: "100kbit", mtu: "9000" }).queueBytes).toBe(20 * 9014);
  });

  it.each([
    ["500kB", 500_000],
    ["50ms", 500_000],
    ["0.5bdp", 200_000],
    ["1us", 1514],
  ])("of 10 MB/s and 40 ms takes a queue of %s as %i bytes", (queue, bytes) => {
    expect(linkOf({ link: "80mbit", rtt: "40ms", queue }).queueBytes).toBe(bytes);
  });

  it("keeps its sizes within the kernel's 32-bit settings", () => {
    expect(linkOf({ link: "10gbit", rtt: "5s" })).toMatchObject({
      bdpBytes: 40 * 2 ** 20,
      queueBytes: 2 ** 30,
    });
  });

  it("sizes a trace's queue by its usual rate, and its buffers by its peak", () => {
    const rows = Array.from(
      { length: 20 },
      (_, second) => `${second},${second === 7 ? 400 : second < 10 ? 0 : 80},50`,
    );
    const folder = folderWith({ walk: ["time_s,rate_mbps,rtt_ms", ...rows].join("\n") });
    const [cell] = planStudy(traceStudy(folder, { link: "walk" }), traceSchema).cells;
    expect(linkOf({ ...cell?.settings, "trace-scale": "2" })).toMatchObject({
      meanBps: 120e6,
      peakBps: 800e6,
      rttMs: undefined,
      longestRttMs: 50,
      queueBytes: 2 * 1_000_000,
      bdpBytes: 5_000_000,
    });
  });

  it.each<[Record<string, string>, string | undefined]>([
    [{ rtt: "5ms", jitter: "5ms", burst: "1514B", "path-mtu": "1500" }, undefined],
    [{ rtt: "4ms", jitter: "5ms" }, "a jitter of 5 ms needs an --rtt at least as long"],
    [{ mtu: "9000", burst: "9013B" }, "a burst of 9013 bytes is smaller than a packet"],
    [{ "path-mtu": "1501" }, "a path MTU of 1501 is larger than the MTU of 1500"],
  ])("with %o is refused because: %s", (settings, reason) => {
    expect(whyNoLink({ link: "1gbit", ...settings })).toBe(reason);
  });
});
