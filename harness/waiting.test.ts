import { getEventListeners } from "node:events";
import { afterEach, describe, expect, it, vi } from "vitest";
import { pollFor, unlessAborted, within } from "./waiting.js";

afterEach(() => vi.useRealTimers());

describe("waiting", () => {
  it("polls until there is a value, which may be 0", async () => {
    const answers = [undefined, undefined, 0, 1];
    expect(await pollFor(async () => answers.shift(), 30_000)).toBe(0);
  });

  it("stops polling at the deadline and not before", async () => {
    const startMs = performance.now();
    expect(await pollFor(async () => undefined, 20)).toBeUndefined();
    expect(performance.now() - startMs).toBeGreaterThanOrEqual(20);
  });

  it("prefers an earlier abort to finished work", async () => {
    await expect(unlessAborted(Promise.resolve(1), AbortSignal.abort(new Error("stop")))).rejects.toThrow(
      "stop",
    );
  });

  it("leaves no listener on a signal that outlives the work", async () => {
    const { signal } = new AbortController();
    await expect(unlessAborted(Promise.reject(new Error("own")), signal)).rejects.toThrow("own");
    await vi.waitFor(() => expect(getEventListeners(signal, "abort")).toEqual([]));
  });

  it("gives up at the limit, and leaves no timer when the work is in time", async () => {
    vi.useFakeTimers();
    expect(await within(Promise.resolve(1), 1000, "late")).toBe(1);
    expect(vi.getTimerCount()).toBe(0);
    const onError = vi.fn();
    within(new Promise(() => {}), 1000, "late").catch(onError);
    await vi.advanceTimersByTimeAsync(999);
    expect(onError).not.toHaveBeenCalled();
    await vi.advanceTimersByTimeAsync(1);
    expect(onError).toHaveBeenCalledWith(new Error("late"));
  });
});
