import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { deferred } from "../deferred.js";
import type { Lab, LiveLink } from "../lab/lab.js";
import { isOut, progressOf, watchForStall } from "./stall.js";
import type { Transfer } from "./workload.js";

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => vi.useRealTimers());

async function stallTimesMs(progress: () => Promise<number>, isExcused?: () => boolean): Promise<number[]> {
  const timesMs: number[] = [];
  using _watch = watchForStall(progress, () => timesMs.push(Date.now()), isExcused);
  await vi.advanceTimersByTimeAsync(300_000);
  return timesMs;
}

describe("the watch for stalls", () => {
  it.each<[string, () => Promise<number>]>([
    ["stays at nothing", async () => 0],
    ["never answers", () => new Promise(() => {})],
    ["fails", () => Promise.reject(new Error("gone"))],
  ])("fires after 30 s when progress %s", async (_, progress) => {
    expect(await stallTimesMs(progress)).toEqual([30_000]);
  });

  it("counts from the last progress", async () => {
    expect(await stallTimesMs(async () => Math.min(Date.now(), 50_000))).toEqual([80_000]);
  });

  it("pauses for excused time, and keeps what it had counted before", async () => {
    const isExcused = () => Date.now() > 10_000 && Date.now() <= 110_000;
    expect(await stallTimesMs(async () => 0, isExcused)).toEqual([130_000]);
  });

  it("lets a transfer crawl at a byte in 25 s", async () => {
    expect(await stallTimesMs(async () => Math.floor(Date.now() / 25_000))).toEqual([]);
  });

  it("is not woken by an answer that comes after it was disposed of", async () => {
    const answer = deferred<number>();
    const watch = watchForStall(() => answer.promise, vi.fn());
    await vi.advanceTimersByTimeAsync(2000);
    watch[Symbol.dispose]();
    answer.resolve(1);
    await vi.advanceTimersByTimeAsync(1);
    expect(vi.getTimerCount()).toBe(0);
  });
});

it("takes a link as out below 100 kbit/s or with no uplink, in every loop", () => {
  const stretches = [{ rateBps: 100e3 }, { rateBps: 99e3 }, { rateBps: 1e9, uplinkBps: 0 }].map((rates) => ({
    durationMs: 1000,
    rttMs: 0,
    ...rates,
  }));
  const isOutAt = (ms: number) =>
    isOut({ plan: { stretches, link: { meanBps: 333e6 } }, elapsedMs: () => ms } as unknown as LiveLink);
  expect([0, 500, 1500, 2500, 3500, 4500].map(isOutAt)).toEqual([false, false, true, true, false, true]);
});

it("counts each 100 kB of data on the wire as progress, and small packets neither for nor against", async () => {
  const wireCounters = vi.fn<Lab["wireCounters"]>();
  const progress = progressOf({ progress: async () => 7 } as Transfer, { wireCounters } as unknown as Lab);
  const after = (packets: number, bytes: number) => {
    wireCounters.mockResolvedValue({ packets, bytes, drops: 0 });
    return progress();
  };
  expect(await after(10_000, 10_000 * 98)).toBe(7);
  expect(await after(200, 200 * 1500)).toBe(7 + 2);
  expect(await after(10_200, 200 * 1500 + 10_000 * 58)).toBe(7 + 2);
});
