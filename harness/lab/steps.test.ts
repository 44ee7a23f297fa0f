import { expect, test } from "vitest";
import { linkOf } from "./link.js";
import { splitsTrains, stepsOf } from "./steps.js";

const second = (rateBps: number, uplinkBps?: number) => ({ durationMs: 1000, rateBps, rttMs: 20, uplinkBps });

test("a constant link keeps its whole rate, and its uplink's queue drains in the same time", () => {
  expect(stepsOf(linkOf({ link: "80mbit", queue: "1MB" }), [second(80e6, 8e6)])).toMatchObject([
    {
      durationUs: 1e6,
      rttUs: 20_000,
      perPacket: false,
      buckets: [
        { bytesPerS: 10e6, queueBytes: 1e6 },
        { bytesPerS: 1e6, queueBytes: 100_000 },
      ],
    },
  ]);
});

test("a changing link pays for each refill, down to a tenth of the rate, and never reaches 0", () => {
  const steps = stepsOf(linkOf({ link: "80mbit", burst: "10kB" }), [second(80e6), second(8000), second(0)]);
  expect(steps.map(({ buckets }) => buckets)).toMatchObject([
    [{ bytesPerS: 10e6 - (10_000 - 1514 / 2) }, null],
    [{ bytesPerS: 100 }, null],
    [{ bytesPerS: 1 }, null],
  ]);
});

test("a fast trace goes packet by packet in its slow seconds", () => {
  const steps = stepsOf(linkOf({ link: "1gbit" }), [second(1e9), second(400e6)]);
  expect(steps.map(({ perPacket }) => perPacket)).toEqual([false, true]);
});

test("a fast trace has a small bucket before its first fast second, and once those trains have drained", () => {
  // The queue of 2.5 MB, with its margin, takes two seconds at 16 Mbit/s.
  const rates = [16e6, 1e9, 16e6, 16e6, 16e6, 1e9];
  const steps = stepsOf(
    linkOf({ link: "1gbit" }),
    rates.map((rate) => second(rate)),
  );
  const takesTrains = steps.map(({ buckets }) => Number(buckets[0].largestBytes > 1514)).join("");
  // The second loop starts with the trains that the first ended with.
  expect(takesTrains).toBe("011101" + "111101");
});

test.each<[Record<string, string>, boolean]>([
  [{ loss: "1%" }, true],
  [{ loss: "2%" }, false],
  [{ loss: "2%", "loss-burst": "4" }, true],
  [{ loss: "1%", reorder: "1%" }, false],
  [{ loss: "1%", link: "100mbit" }, false],
])("with %o, one of the emulator (%s) and the kernel cuts up trains", (settings, byEmulator) => {
  const link = linkOf({ link: "1gbit", ...settings });
  expect([splitsTrains(link), stepsOf(link, [second(link.peakBps)])[0]?.perPacket]).toEqual([
    byEmulator,
    !byEmulator,
  ]);
});
