import { expect, test, vi } from "vitest";
import { parseEvent, readSeconds } from "./iperf.js";

test("only intervals count as seconds, and no more are read than were asked for", async () => {
  const events = [
    { event: "start", data: { sum: { bits_per_second: 1 } } },
    { event: "interval", data: { sum: { bits_per_second: 5e6 } } },
    { event: "interval", data: { sum: { bits_per_second: 0, packets: 40, lost_packets: 2 } } },
    { event: "error", data: "killed" },
  ];
  const onSecond = vi.fn(async (_passed: number) => {});
  expect(await readSeconds(async () => JSON.stringify(events.shift()), 2, onSecond)).toEqual([
    { mbps: 5, packets: 0, lostPackets: 0 },
    { mbps: 0, packets: 40, lostPackets: 2 },
  ]);
  expect(onSecond.mock.calls).toEqual([[1], [2]]);
});

test("iperf3's own error is passed on", () => {
  expect(() => parseEvent('{"event":"error","data":"unable to connect"}')).toThrow(
    "iperf3: unable to connect",
  );
});
