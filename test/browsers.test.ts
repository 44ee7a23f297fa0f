import { expect, test } from "vitest";
import { download, readJson, withoutRoot } from "./quicgap.fixture.js";

function expectConfirmed(trials, count, bodyBytes, linkMbps) {
  expect(trials).toHaveLength(count);
  for (const { factors, observedProtocol, witnesses, metrics } of trials) {
    expect({ observedProtocol, witnesses }).toEqual({
      observedProtocol: factors.protocol,
      witnesses: ["client", "server"],
    });
    expect(metrics.bodyBytes).toBe(bodyBytes);
    expect(metrics.goodputMbps).toBeLessThan(linkMbps);
    expect(metrics.handshakeMs + metrics.ttfbMs).toBeLessThan(metrics.durationMs);
  }
}

test.each(["chromium", "firefox"])(
  "%s saves and streams over both protocols, on a connection for each part",
  async (client) => {
    const { trials } = await download(
      `--client ${client} --browser-download manager,fetch --parallel 2 --size 10MB --link 50mbit --rounds 1`,
    );
    expectConfirmed(trials, 4, 10e6, 50);
    // Were the browser's start inside the clock, it would take seconds more than the 1.7 that the link needs.
    for (const { metrics } of trials) expect(metrics.goodputMbps).toBeGreaterThan(30);
  },
);

test("the full Chromium is a build to choose, and the run says which ran", async () => {
  const { dir, trials } = await download("--client chromium --set chromium.build=full --size 1MB --rounds 1");
  expectConfirmed(trials, 2, 1e6, 1000);
  expect(readJson(dir, "run.json").environment.versions["Chromium (full browser)"]).toMatch(
    /^\d+(\.\d+){3}$/,
  );
});

test.skipIf(withoutRoot)(
  "the wire carries both protocols alike, but the kernel merges only TCP for Chromium",
  async () => {
    const { trials } = await download("--client chromium --size 100MB --link 500mbit --rounds 1");
    const [h2, h3] = ["h2", "h3"].map(
      (protocol) => trials.find(({ factors }) => factors.protocol === protocol).metrics,
    );
    expect(h3.wirePackets / h2.wirePackets).toBeGreaterThan(0.8);
    expect(h3.wirePackets / h2.wirePackets).toBeLessThan(1.25);
    expect(h3.stackPackets).toBeGreaterThan(5 * h2.stackPackets);
    for (const metrics of [h2, h3]) {
      expect(metrics.networkProcessCpuPercent).toBeGreaterThan(0);
      expect(metrics.networkProcessCpuPercent).toBeLessThan(metrics.receiverCpuPercent);
      expect(metrics.receiverNapiCpuS).toBeGreaterThan(0);
      expect(metrics.receiverUserCpuS + metrics.receiverKernelCpuS).toBeCloseTo(metrics.receiverCpuS, 4);
    }
  },
);
