import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, vi } from "vitest";
import { lockMachine } from "./lock.js";

// Never the machine's own lock, which a real run may hold.
const ownName = (): string => `\0quicgap-test-${randomUUID()}`;
const never = new AbortController().signal;

describe.runIf(process.platform === "linux")("the machine's lock", () => {
  it("lets three runs in one at a time, and tells each that waits once", async () => {
    const name = ownName();
    const onWait = vi.fn();
    const events: string[] = [];
    const run = async (): Promise<void> => {
      using _lock = await lockMachine(onWait, never, name);
      events.push("in");
      await sleep(20);
      events.push("out");
    };
    await Promise.all([run(), run(), run()]);
    expect(events).toEqual(["in", "out", "in", "out", "in", "out"]);
    expect(onWait).toHaveBeenCalledTimes(2);
  });

  it("stops waiting when the user does", async () => {
    const [name, stop] = [ownName(), new AbortController()];
    using _held = await lockMachine(() => {}, never, name);
    const interrupt = (): void => void setImmediate(() => stop.abort(new Error("interrupted")));
    await expect(lockMachine(interrupt, stop.signal, name)).rejects.toThrow("interrupted");
  });
});
