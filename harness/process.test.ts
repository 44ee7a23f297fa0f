import { describe, expect, it } from "vitest";
import { describeExit, lineReader, outputOf, spawnLocal } from "./process.js";

const shell = (script: string) => spawnLocal(["sh", "-c", script]);

describe.runIf(process.platform === "linux")("a process", () => {
  it("gets its input and gives all its output, in whole characters", async () => {
    const text = "€".repeat(100_000);
    expect(await outputOf("cat", spawnLocal(["cat"]), text)).toBe(text);
  });

  it("fails with its status and last words, even if it never read its input", async () => {
    const failing = outputOf("tool", shell("echo no route >&2; exit 7"), "x".repeat(1e6));
    await expect(failing).rejects.toThrow("tool ended with status 7: no route");
  });

  // The child holds the pipes open, so `exited` would not resolve for as long as it lived.
  it("takes its children with it when it ends", { timeout: 10_000 }, async () => {
    expect(await shell("sleep 30 & exit 0").exited).toBe(0);
  });

  it("is killed with its children when disposed of", { timeout: 10_000 }, async () => {
    const started = shell("sleep 30 & echo ready; wait");
    await lineReader("tool", started)();
    await started[Symbol.asyncDispose]();
    expect(await started.exited).toBe(128 + 9);
  });

  it("gives every line that it wrote before it tells why there is no more", async () => {
    const started = shell("echo one; printf two; exit 3");
    const nextLine = lineReader("tool", started);
    await started.exited;
    expect([await nextLine(), await nextLine()]).toEqual(["one", "two"]);
    await expect(nextLine()).rejects.toThrow("tool ended with status 3");
  });

  it("is never held up by lines that are no longer read", { timeout: 10_000 }, async () => {
    await using started = shell("seq 100000 >&2");
    expect(await lineReader("tool", started, started.stderr)()).toBe("1");
    expect(await started.exited).toBe(0);
  });
});

describe("an exit's description", () => {
  it("names the signal, or quotes the last three lines", () => {
    expect(describeExit("tool", 128 + 11, "noise")).toBe("tool was killed by SIGSEGV");
    expect(describeExit("tool", 255, "a\nb\nc\nd\n")).toBe("tool ended with status 255: b / c / d");
  });
});
