import { describe, expect, it } from "vitest";
import { plotTraces } from "./plot.js";

const plot = (periods, title = "walk") => plotTraces([{ title, subtitle: [title], trace: { periods } }]);
const STEADY = [{ durationS: 10, rateMbps: 5 }];

describe("a plot", () => {
  it("keeps a user's text as text", async () => {
    const svg = await plot(STEADY, `<script>"a" & 'b'</script>\x07`);
    expect(svg).toContain("&lt;script&gt;");
    expect(svg).not.toContain("<script");
    expect(svg).not.toContain("\x07");
  });

  it("has a panel for RTT and uplink only where the trace has them", async () => {
    expect(await plot(STEADY)).not.toMatch(/RTT|uplink/);
    expect(await plot([{ ...STEADY[0], rttMs: 20, uplinkMbps: 1 }])).toMatch(
      /uplink \(Mbit\/s\).*RTT \(ms\)/,
    );
  });

  it("stays small for a long trace", async () => {
    const periods = Array.from({ length: 200_000 }, (_, index) => ({ durationS: 1, rateMbps: index % 97 }));
    expect((await plot(periods)).length).toBeLessThan(200_000);
  });
});
