import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ExplainedError, MachineError, messageOf } from "../errors.js";
import type { Collection } from "./collections.js";
import { libraryPath } from "./library.js";
import { type LibraryFile, nameTaken, type Outcome, storeInLibrary } from "./library-store.js";

const AT_ONCE = 6;
const FILE_TIMEOUT_MS = 30_000;
/** A hundred times the largest file, so that a wrong server cannot fill the memory. */
const MOST_FILE_BYTES = 1e6;

export interface FetchOptions {
  readonly mayReplace: boolean;
  readonly onFile: (doneCount: number) => void;
  readonly timeoutMs?: number;
}

function sha256Of(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

function failure(message: string, ...hints: string[]): MachineError {
  return new MachineError(
    message,
    ...hints,
    "Nothing was stored. Try again, name a mirror with --base-url, or give a copy to `quicgap trace import`.",
  );
}

async function download(url: string, signal: AbortSignal): Promise<Uint8Array> {
  let hasAnswered = false;
  try {
    const response = await fetch(url, { signal });
    hasAnswered = true;
    if (!response.ok) throw failure(`${url} answered with HTTP status ${response.status}`);
    const chunks: Uint8Array[] = [];
    let totalBytes = 0;
    const reader = response.body?.getReader();
    for (let chunk = (await reader?.read())?.value; chunk; chunk = (await reader?.read())?.value) {
      totalBytes += chunk.length;
      if (totalBytes > MOST_FILE_BYTES) throw failure(`${url} is far larger than the trace of that name`);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    if (error instanceof ExplainedError) throw error;
    // Node's own message is only "fetch failed".
    const cause = messageOf(error instanceof Error ? (error.cause ?? error) : error) || "no connection";
    throw hasAnswered
      ? failure(`the download of ${url} was cut off: ${cause}`)
      : failure(`cannot reach ${new URL(url).origin}: ${cause}`, "Check that this machine is online.");
  }
}

function isIntact(collection: Collection, folder: string): boolean {
  try {
    return collection
      .files()
      .every(({ path, sha256 }) => sha256Of(readFileSync(join(folder, path))) === sha256);
  } catch {
    return false;
  }
}

/** Holds the files in memory until all are checked, so that no failure or signal leaves a part behind. */
export async function fetchCollection(collection: Collection, options: FetchOptions): Promise<Outcome> {
  const { mayReplace, onFile, timeoutMs = FILE_TIMEOUT_MS } = options;
  const stored = libraryPath(collection.name);
  if (stored !== undefined && isIntact(collection, stored)) return "unchanged";
  if (stored !== undefined && !mayReplace) throw nameTaken(collection.name);

  const waiting = collection.files().values();
  const files: LibraryFile[] = [];
  const ended = new AbortController();
  const downloadInTurn = async (): Promise<void> => {
    for (const { path, sha256 } of waiting) {
      const url = `${collection.baseUrl.replace(/\/+$/, "")}/${path}`;
      // AbortSignal.any holds a timeout signal so weakly that Node 20 may collect it before it fires.
      const late = new AbortController();
      const timer = setTimeout(
        () => late.abort(new Error(`timed out after ${timeoutMs / 1000} s`)),
        timeoutMs,
      );
      const signal = AbortSignal.any([ended.signal, late.signal]);
      const bytes = await download(url, signal).finally(() => clearTimeout(timer));
      if (sha256Of(bytes) !== sha256) {
        throw failure(
          `${url} does not match its checksum`,
          `Expected SHA-256 ${sha256}; its ${bytes.length} bytes have ${sha256Of(bytes)}.`,
        );
      }
      onFile(files.push({ path, bytes }));
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, downloadInTurn)).finally(() => ended.abort());
  return storeInLibrary(collection.name, files, mayReplace);
}
