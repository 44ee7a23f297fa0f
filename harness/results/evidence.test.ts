import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "../scratch-folder.fixture.js";
import { EvidenceBuffer, evidenceFile, storedEvidence } from "./evidence.js";

const file = evidenceFile<unknown>("value.json");

describe("evidence", () => {
  it("comes back from disk as it was saved and appended", () => {
    const [runDir, evidence] = [scratchFolder(), new EvidenceBuffer()];
    file.save(evidence, { timeMs: 1700000000000.125 });
    evidence.add("a.log", "one ");
    evidence.add("a.log", "two");
    evidence.store(runDir, "t1");
    expect(file.read(storedEvidence(runDir, "t1"))).toEqual({ timeMs: 1700000000000.125 });
    expect(storedEvidence(runDir, "t1").text("a.log")).toBe("one two");
    expect(file.read(storedEvidence(runDir, "t2"))).toBeUndefined();
  });

  it("is missing when cut short, even where the stump is valid JSON", () => {
    expect(file.read({ text: () => "123" })).toBeUndefined();
  });

  it("leaves nothing of an earlier attempt at the trial", () => {
    const runDir = scratchFolder();
    for (const name of ["first.log", "second.log"]) {
      const evidence = new EvidenceBuffer();
      evidence.add(name, "text");
      evidence.store(runDir, "t1");
    }
    expect(readdirSync(join(runDir, "raw", "t1"))).toEqual(["second.log"]);
  });

  it("is stored whole or not at all", () => {
    const [runDir, evidence] = [scratchFolder(), new EvidenceBuffer()];
    evidence.add("a.log", "text");
    evidence.add("no-such-folder/b.log", "text");
    expect(() => evidence.store(runDir, "t1")).toThrow();
    expect(readdirSync(join(runDir, "raw"))).toEqual([]);
  });
});
