import { describe, expect, it } from "vitest";
import { evidenceWith } from "../trial/plugins.fixture.js";
import { type CpuEvidence, cpuFile, cpuProbe } from "./cpu.js";
import { counters, recording } from "./recording.fixture.js";

const span = { bodyBytes: 10e6, startMs: 1100, durationMs: 200 };
// A browser (1) that is busy before and after the transfer, its network process (2) and the kernel's thread (9).
const saved: CpuEvidence = {
  receiver: recording(
    {
      1000: { 1: 0, 2: 0, 9: 400 },
      1100: { 1: 90, 2: 0, 9: 400 },
      1200: { 1: 100, 2: 30, 9: 410 },
      1300: { 1: 110, 2: 80, 9: 420 },
      1400: { 1: 200, 2: 80, 9: 420 },
    },
    [counters(1), counters(2), counters(9, { kind: "kernel" })],
  ),
  sender: recording({ 70000: { 5: 10 }, 70400: { 5: 60 } }, [counters(5)]),
  networkPids: [2],
};

function read(more: Partial<CpuEvidence> = {}, during = span) {
  return cpuProbe.read(evidenceWith(cpuFile, { ...saved, ...more }), during);
}

describe("the CPU probe", () => {
  it("charges the receiver for the transfer alone, and the sender on its own clock", () => {
    expect(read()?.values).toMatchObject({
      receiverCpuS: 0.12,
      receiverCpuPercent: 60,
      receiverCpuNsPerByte: 12,
      receiverNapiCpuS: 0.02,
      networkProcessCpuPercent: 40,
      senderCpuS: 0.05,
      senderCpuPercent: 25,
      senderCpuNsPerByte: 5,
    });
  });

  it("gives exactly the metrics that it declares", () => {
    expect(Object.keys(read()?.values ?? {}).sort()).toEqual(cpuProbe.metrics.map(({ name }) => name).sort());
  });

  it("does not charge the transfer for a start-up helper that ended just before it", () => {
    const receiver = recording(
      { 1000: { 1: 0, 2: 800 }, 1050: { 1: 0 }, 1100: { 1: 0 }, 1300: { 1: 100 } },
      [counters(1), counters(2, { userMs: 800 })],
      [counters(1, { userMs: 100, childUserMs: 800 })],
    );
    expect(read({ receiver })?.values.receiverCpuS).toBe(0.1);
  });

  it("does not charge the transfer for what a process did after it and before ending", () => {
    const receiver = recording(
      { 1100: { 1: 0, 2: 0 }, 1300: { 1: 0, 2: 100 }, 1400: { 1: 0, 2: 190 }, 1450: { 1: 0 } },
      [counters(1), counters(2)],
      [counters(1, { childUserMs: 190 })],
    );
    expect(read({ receiver })?.values.receiverCpuS).toBe(0.1);
  });

  it.each([500, 5000])("gives no receiver figure, rather than 0, for a transfer at %d ms", (startMs) => {
    const absent = { absent: expect.stringContaining("outside the CPU samples") };
    expect(read({}, { ...span, startMs })?.values).toMatchObject({
      receiverCpuS: absent,
      receiverCpuNsPerByte: absent,
      networkProcessCpuPercent: absent,
      senderCpuS: 0.05,
    });
  });

  it("gives a reason where there is no kernel thread or network process", () => {
    const values = read({ receiver: { ...saved.receiver, after: [counters(1)] }, networkPids: [] })?.values;
    expect(values?.receiverNapiCpuS).toHaveProperty("absent");
    expect(values?.networkProcessCpuPercent).toHaveProperty("absent");
  });

  it.each([
    { bodyBytes: 1e9, readBytes: 51e6, count: 1 },
    { bodyBytes: 1e9, readBytes: 49e6, count: 0 },
    { bodyBytes: 1e3, readBytes: 3e6, count: 0 },
  ])("warns $count times of $readBytes bytes from disk for a body of $bodyBytes", (row) => {
    const before = [counters(5, { diskReadBytes: 1e9 })];
    const after = [counters(5, { diskReadBytes: 1e9 + row.readBytes })];
    const reading = read(
      { sender: { ...saved.sender, before, after } },
      { ...span, bodyBytes: row.bodyBytes },
    );
    expect(reading?.warnings).toHaveLength(row.count);
  });

  it("draws the receiver's load from the start of the connection", () => {
    const series = cpuProbe.series?.(evidenceWith(cpuFile, saved), span) ?? [];
    const lines = Object.fromEntries(series.map(({ line, points }) => [line, points.flat()]));
    expect(lines).toMatchObject({ receiver: [0.1, 50, 0.2, 70], "network process": [0.1, 30, 0.2, 50] });
  });
});
