import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { getSystemErrorName } from "node:util";
import { expect, it } from "vitest";
import { MachineError } from "../errors.js";
import { scratchFolder } from "../scratch-folder.fixture.js";
import { writeAtomically, writeFailure } from "./atomic-write.js";

it("replaces a file and leaves nothing beside it", () => {
  const dir = scratchFolder();
  writeAtomically(join(dir, "file"), "a long first text");
  writeAtomically(join(dir, "file"), "second");
  expect(readFileSync(join(dir, "file"), "utf8")).toBe("second");
  expect(readdirSync(dir)).toEqual(["file"]);
});

it("explains a write that fails, and clears up after it", () => {
  const dir = scratchFolder();
  mkdirSync(join(dir, "folder"));
  expect(() => writeAtomically(join(dir, "folder"), "text")).toThrow(MachineError);
  expect(() => writeAtomically(join(dir, "gone", "file"), "text")).toThrow(/cannot write/);
  expect(readdirSync(dir)).toEqual(["folder"]);
});

it("calls a spent quota a full disk, under whichever name Node gives it", () => {
  for (const code of ["EDQUOT", getSystemErrorName(-122)]) {
    expect(writeFailure("file", Object.assign(new Error(), { code })).message).toMatch(/the disk is full/);
  }
});

it("names the cure for a folder that sudo made, and not the temporary file", () => {
  const denied = Object.assign(new Error("EACCES: open '.summary.json.1f.tmp'"), { code: "EACCES" });
  expect(writeFailure("run/summary.json", denied)).toMatchObject({
    message: "cannot write run/summary.json: permission is denied",
    hints: [expect.stringContaining("use sudo again")],
  });
});
