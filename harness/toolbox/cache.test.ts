import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { MachineError } from "../errors.js";
import { scratchCache, scratchFolder, stubEnvironment } from "../scratch-folder.fixture.js";
import { cacheHome, emptyCache, makeCacheFolder } from "./cache.js";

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

  it("gives its folders without symbolic links", () => {
    const [real, link] = [scratchFolder(), join(scratchFolder(), "link")];
    symlinkSync(real, link);
    stubEnvironment({ QUICGAP_HOME: link });
    expect(makeCacheFolder("content")).toBe(join(real, "quicgap-content"));
  });

  it("blames the machine when it cannot be written", () => {
    const file = join(scratchFolder(), "file");
    writeFileSync(file, "");
    stubEnvironment({ QUICGAP_HOME: file });
    expect(() => makeCacheFolder("layers")).toThrow(MachineError);
  });
});
