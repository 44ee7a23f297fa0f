import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import type { Progress } from "../../harness/progress.js";
import { scratchFolder } from "../../harness/scratch-folder.fixture.js";
import { notUsed } from "../../harness/trial/plugins.fixture.js";
import { makeFiles } from "./content.js";

const quiet: Progress = { say: notUsed, count: notUsed, step: (_, work) => work(() => {}) };
const cell = (bytes: number, parallel = 1) => ({ size: `${bytes}B`, parallel: String(parallel) });

async function made(cells: Record<string, string>[], signal = new AbortController().signal): Promise<string> {
  const folder = scratchFolder();
  await makeFiles(cells, folder, quiet, signal);
  return folder;
}

describe("the files to serve", () => {
  it("are one for each size of part, to the byte", async () => {
    const folder = await made([cell(1), cell(10, 3), cell(4)]);
    const sizes = readdirSync(folder).map((name) => [name, statSync(join(folder, name)).size]);
    expect(Object.fromEntries(sizes)).toEqual({ "1.bin": 1, "3.bin": 3, "4.bin": 4 });
  });

  it("neither compress nor repeat, also past the 8 MiB that are written at once", async () => {
    const bytes = 8 * 2 ** 20 + 100_001;
    const content = readFileSync(join(await made([cell(bytes)]), `${bytes}.bin`));
    expect(content.length).toBe(bytes);
    expect(gzipSync(content.subarray(-200_000)).length).toBeGreaterThanOrEqual(200_000);
    expect(content.indexOf(content.subarray(0, 16), 1)).toBe(-1);
  });

  it("are not finished after an interruption", async () => {
    await expect(made([cell(1)], AbortSignal.abort(new Error("stop")))).rejects.toThrow("stop");
  });
});
