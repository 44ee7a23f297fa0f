import { expect, test } from "vitest";
import { type LinkEvidence, readLink } from "./link.js";

const saved: LinkEvidence = {
  offered: [
    [500, 900],
    [1000, 40],
    [500, 160],
  ],
  rttMs: 20,
  burstBytes: 2000,
  udpBufferBytes: 200_000,
  warnings: [],
};
const span = { bodyBytes: 4e6, startMs: 0, durationMs: 1000 };
const packetsWith = (receiver: Record<string, number>) => ({
  wire: { packets: 4000, bytes: 5e6, drops: 0 },
  queueDrops: 0,
  receiver,
  sender: {},
});

test("the rate offered is that of the transfer, and not of the wait before it", () => {
  expect(readLink({ ...saved, traceOffsetMs: 0 }, packetsWith({}), span).values).toMatchObject({
    linkMbps: 100,
    linkUsePercent: 40,
    traceOffsetS: 0,
    emulatorDrops: { absent: "the link needed no emulator" },
  });
});

test("the host's cap is named only when the UDP buffer overflowed", () => {
  const capped = { ...saved, udpBufferCap: "Lift the cap." };
  expect(readLink(capped, packetsWith({}), span).warnings).toEqual([]);
  expect(readLink(capped, packetsWith({ UdpRcvbufErrors: 1 }), span).warnings).toEqual([
    "The client's UDP buffer overflowed. Lift the cap.",
  ]);
});
