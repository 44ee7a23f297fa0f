import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { deferred } from "../waiting.js";
import { watchForStall } from "./stall.js";

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => vi.useRealTimers());

async function stallTimesMs(progress: () => Promise<number>): Promise<number[]> {
  const timesMs: number[] = [];
  using _watch = watchForStall(progress, () => timesMs.push(Date.now()));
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
