import { afterEach, describe, expect, it, vi } from "vitest";
import { deferred } from "../deferred.js";
import { fakeClient, fakeProbe, fakeTrial } from "../trial/plugins.fixture.js";
import type { Probe, Watch } from "./probe.js";
import { watchAll } from "./watch-all.js";

afterEach(() => vi.useRealTimers());

const spyWatch = () => ({ open: vi.fn(async () => {}), close: vi.fn(async () => {}) });
const start = (...probes: Probe[]) => watchAll(probes, fakeTrial({}), fakeClient("tool"));

describe("watching with all probes", () => {
  it("drops a probe that cannot open, with the reason, and goes on with the others", async () => {
    const [bad, good] = [spyWatch(), spyWatch()];
    bad.open.mockRejectedValue(new Error("no counters"));
    const all = await start(
      fakeProbe("bad", { watch: async () => bad }),
      fakeProbe("good", { watch: async () => good }),
    );
    await all.open();
    await all.close();
    expect(all.absent).toEqual({ badMs: "the bad probe failed: no counters" });
    expect(bad.close).not.toHaveBeenCalled();
    expect(good.close).toHaveBeenCalledOnce();
  });

  it("never closes a probe that got ready only after the window had opened", async () => {
    vi.useFakeTimers();
    const [ready, late] = [deferred<Watch>(), spyWatch()];
    const starting = start(fakeProbe("slow", { watch: () => ready.promise }));
    await vi.advanceTimersByTimeAsync(10_000);
    const all = await starting;
    await all.open();
    ready.resolve(late);
    await vi.advanceTimersByTimeAsync(1);
    await all.close();
    expect(late.close).not.toHaveBeenCalled();
    expect(all.absent).toEqual({ slowMs: "the slow probe failed: it did not answer" });
  });
});
