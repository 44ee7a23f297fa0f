import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../scratch-folder.fixture.js";
import { refusalOf } from "../study/refusal.fixture.js";
import { readTraceBytes } from "./file-bytes.js";

test("a file of several chunks is read whole", () => {
  const path = join(scratchFolder(), "trace");
  const text = Array.from({ length: 30_000 }, (_, second) => `${second} 5\n`).join("");
  writeFileSync(path, text);
  expect(readTraceBytes(path).toString()).toBe(text);
});

test("a missing file and a folder are refused by name", () => {
  const folder = scratchFolder();
  expect(refusalOf(() => readTraceBytes(folder))).toBe(`${folder}: cannot read the trace: it is a folder`);
  expect(refusalOf(() => readTraceBytes(join(folder, "gone")))).toMatch(/gone: .* no such file/);
});

test("a file one byte over the limit is refused with the limit", () => {
  const path = join(scratchFolder(), "large");
  writeFileSync(path, "");
  truncateSync(path, 50_000_001);
  expect(refusalOf(() => readTraceBytes(path))).toContain("limit is 50 MB");
});
