import { describe, expect, it } from "vitest";
import type { Connection, Figures, Findings } from "../capture/findings.js";
import { EvidenceBuffer } from "../results/evidence.js";
import {
  type CaptureEvidence,
  captureExhibits,
  captureFile,
  readCapture,
  storedCaptureExhibits,
} from "./capture-reading.js";

const figures: Figures = {
  dataPackets: 1000,
  dataBytes: 1_200_000,
  ackPackets: 100,
  packetsPerAck: 10,
  packetRttMs: { count: 1000, mean: 16, min: 1, p50: 12, p95: 30, p99: 40, max: 50 },
  retransmissions: 0,
  blockedFrames: null,
  burstPackets: null,
  packetBytes: null,
};

function findingsWith(own: Partial<Connection>): Findings {
  const connection: Connection = {
    ...figures,
    ...{ transport: "quic", client: "192.0.2.1:50000", server: "192.0.2.2:443", sender: "server" },
    ...{ durationMs: 100, cipher: null, keyUpdates: 0, missingKeys: [], unread: 0, notes: [] },
    ...own,
  };
  return {
    ...{ format: "pcap", records: 1100, isCutOff: false, skipped: {} },
    ...{ connections: [connection], connectionCount: 1, totals: { tcp: null, quic: figures } },
  };
}

function evidenceWith(own: Partial<CaptureEvidence>): EvidenceBuffer {
  const evidence = new EvidenceBuffer();
  captureFile.save(evidence, { transport: "quic", droppedPackets: 0, findings: findingsWith({}), ...own });
  return evidence;
}

describe("a capture's metrics", () => {
  it("are the totals of the cell's transport, with zero kept apart from unknown", () => {
    expect(readCapture(evidenceWith({}))?.values).toMatchObject({
      packetRttMs: 16,
      packetRttP50Ms: 12,
      packetsPerAck: 10,
      retransmitCount: 0,
      blockedFrameCount: { absent: expect.any(String) },
    });
  });

  it("give the same table without the evidence", () => {
    const values = Object.entries(readCapture(evidenceWith({}))?.values ?? {});
    const metrics = Object.fromEntries(
      values.flatMap(([name, value]) => (typeof value === "number" ? [[name, value]] : [])),
    );
    expect(storedCaptureExhibits(metrics)).toEqual(captureExhibits(evidenceWith({})));
    expect(storedCaptureExhibits({})).toEqual([]);
  });

  it.each<[Partial<CaptureEvidence>, RegExp]>([
    [{ droppedPackets: 3 }, /lost 3 of its packets/],
    [{ transport: "tcp" }, /no TCP connection/],
    [{ hasUnknownMss: true }, /--tso off/],
    [{ findings: { ...findingsWith({}), isCutOff: true } }, /cut off/],
    [{ findings: findingsWith({ unread: 500, missingKeys: ["SERVER_TRAFFIC_SECRET_0 00"] }) }, /500 .* keys/],
  ])("are absent, and there is no table, for a capture that would mislead (%#)", (own, reason) => {
    const evidence = evidenceWith(own);
    expect(readCapture(evidence)?.values.packetRttMs).toEqual({ absent: expect.stringMatching(reason) });
    expect(captureExhibits(evidence)).toEqual([]);
  });
});
