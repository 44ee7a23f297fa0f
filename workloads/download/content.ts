import { createCipheriv } from "node:crypto";
import { open } from "node:fs/promises";
import { join } from "node:path";
import type { Progress } from "../../harness/progress.js";
import type { Levels } from "../../harness/study/factor.js";
import { labelBytes } from "../../harness/study/units.js";
import { partSizes } from "./factors.js";

const CHUNK_BYTES = 8 * 2 ** 20;

export function fileName(bytes: number): string {
  return `${bytes}.bin`;
}

export function fileSizes(cells: readonly Levels[]): number[] {
  return [...new Set(cells.flatMap(partSizes))];
}

/** A cipher's key stream cannot be compressed, is the same every time, and comes faster than a disk takes it. */
async function writeIncompressible(
  path: string,
  bytes: number,
  onChunk: (writtenBytes: number) => void,
): Promise<void> {
  const stream = createCipheriv("aes-128-ctr", Buffer.alloc(16), Buffer.alloc(16));
  const zeros = Buffer.alloc(Math.min(bytes, CHUNK_BYTES));
  await using file = await open(path, "w");
  for (let written = 0; written < bytes; written += zeros.length) {
    onChunk(written);
    await file.writeFile(stream.update(zeros.subarray(0, bytes - written)));
  }
  // Or the kernel would write it back in the middle of a trial.
  await file.sync();
}

export async function makeFiles(
  cells: readonly Levels[],
  folder: string,
  progress: Progress,
  signal: AbortSignal,
): Promise<void> {
  await progress.step("writing the files to serve", async (detail) => {
    for (const bytes of fileSizes(cells)) {
      await writeIncompressible(join(folder, fileName(bytes)), bytes, (writtenBytes) => {
        signal.throwIfAborted();
        detail(`${Math.floor((100 * writtenBytes) / bytes)}% of ${labelBytes(bytes)}`);
      });
    }
  });
}
