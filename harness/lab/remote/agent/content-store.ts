import { closeSync, ftruncateSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { outputOf, spawnLocal } from "../../../process.js";
import { ownFolder } from "../facts.js";

// Each step is over before the next begins, since they are sent without waiting.

export function contentFolder(): string {
  const folder = join(ownFolder(), "content");
  mkdirSync(folder, { recursive: true });
  return folder;
}

function withFile(path: string, flags: string, work: (descriptor: number) => void): void {
  const target = join(contentFolder(), path);
  mkdirSync(dirname(target), { recursive: true });
  const descriptor = openSync(target, flags);
  try {
    work(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Makes the file this long, of zeros that take no disk. */
export function sizeContent(path: string, sizeBytes: number): void {
  withFile(path, "w", (descriptor) => ftruncateSync(descriptor, sizeBytes));
}

export function fillContent(path: string, offset: number, bytes: string): void {
  const piece = Buffer.from(bytes, "base64");
  withFile(path, "r+", (descriptor) => {
    if (writeSync(descriptor, piece, 0, piece.length, offset) < piece.length)
      throw new Error("the disk is full");
  });
}

export async function flushContent(): Promise<void> {
  await outputOf("sync", spawnLocal(["sync", "--file-system", contentFolder()]));
}
