import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { MachineError } from "../errors.js";
import { scratchCache, scratchFolder, stubEnvironment } from "../scratch-folder.fixture.js";
import { cacheHome, emptyCache, makeCacheFolder, settle } from "./cache.js";

vi.mock("node:os", { spy: true });

describe("the cache", () => {
  it("is in QUICGAP_HOME or, where that is empty, in the XDG cache folder", () => {
    stubEnvironment({ QUICGAP_HOME: "/own", XDG_CACHE_HOME: "/xdg" });
    expect(cacheHome()).toBe("/own");
    stubEnvironment({ QUICGAP_HOME: "" });
    expect(cacheHome()).toBe("/xdg/quicgap");
  });

  it("is emptied of its own folders, also after an interrupted attempt, and of nothing else", () => {
    const home = scratchCache();
    mkdirSync(join(home, "layers"));
    for (const folder of ["layers", "content", "ramdisk", "discarded"] as const)
      writeFileSync(join(makeCacheFolder(folder), "file"), "");
    emptyCache();
    expect(readdirSync(home)).toEqual(["layers"]);
  });

  it("keeps the content of two machines apart, and is emptied of both", async () => {
    const home = scratchCache();
    for (const host of ["node1", "node2"]) {
      vi.mocked(hostname).mockReturnValue(host);
      vi.resetModules();
      const cache = await import("./cache.js");
      const folder = cache.makeCacheFolder("content");
      vi.mocked(hostname).mockReturnValue("renamed in mid-run");
      expect(cache.cachePath("content")).toBe(folder);
    }
    vi.mocked(hostname).mockReset();
    expect(readdirSync(home)).toHaveLength(2);
    emptyCache();
    expect(readdirSync(home)).toEqual([]);
  });

  it("keeps the first of two machines' builds of one thing", () => {
    const home = scratchFolder();
    for (const host of ["node1", "node2"]) {
      mkdirSync(join(home, host, `by-${host}`), { recursive: true });
      settle(join(home, host), join(home, "layer"));
    }
    expect(readdirSync(join(home, "layer"))).toEqual(["by-node1"]);
  });

  it("gives its folders without symbolic links", () => {
    const [real, link] = [scratchFolder(), join(scratchFolder(), "link")];
    symlinkSync(real, link);
    stubEnvironment({ QUICGAP_HOME: link });
    expect(makeCacheFolder("media")).toBe(join(real, "quicgap-media"));
  });

  it("blames the machine when it cannot be written", () => {
    const file = join(scratchFolder(), "file");
    writeFileSync(file, "");
    stubEnvironment({ QUICGAP_HOME: file });
    expect(() => makeCacheFolder("layers")).toThrow(MachineError);
  });
});
