import { createHash } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { Parser, type ReadEntry } from "tar";
import { codeOf, ExplainedError, InputError, messageOf } from "../../errors.js";
import { readFailureOf } from "../../saved-file.js";
import { quoted } from "../../study/quoted.js";
import { MANIFEST_NAME, type Manifest, manifestSchema, TOOLBOX_FORMAT } from "./manifest.js";
import { memberJudge } from "./members.js";

export const CHUNK_BYTES = 2 ** 20;
const DISK_BLOCK_BYTES = 4096;
const LARGEST_MANIFEST_BYTES = 1e6;

export interface Inspected {
  readonly manifest: Manifest;
  /** Once it is unpacked. */
  readonly diskBytes: number;
  readonly sha256: string;
}

function foreign(path: string): InputError {
  return new InputError(`${path} is not a toolbox`, "`quicgap setup --export FILE` writes one.");
}

export function damaged(path: string, cause: string): InputError {
  return new InputError(`${path} is damaged: ${cause}`, "Nothing was imported. Copy or export it again.");
}

function manifestIn(path: string, text: string): Manifest {
  const json: unknown = JSON.parse(text);
  const format: unknown = Reflect.get(Object(json), "formatVersion");
  if (typeof format === "number" && format > TOOLBOX_FORMAT)
    throw new InputError(`${path} is a toolbox of format ${format}, which needs a newer quicgap`);
  const { data: manifest } = manifestSchema.safeParse(json);
  if (manifest === undefined) throw damaged(path, "its manifest cannot be read");
  if (manifest.architecture !== process.arch)
    throw new InputError(
      `${path} holds programs for ${manifest.architecture}, and this machine is ${process.arch}`,
      "Export a toolbox on a machine of this kind.",
    );
  return manifest;
}

function failureOf(path: string, error: unknown, hasManifest: boolean): ExplainedError {
  if (error instanceof ExplainedError) return error;
  if (error instanceof Error && "syscall" in error)
    return new InputError(`cannot read ${path}: ${readFailureOf(error)}`);
  if (codeOf(error) === "Z_BUF_ERROR") return damaged(path, "it is cut off");
  const failsChecksum = codeOf(error) === "Z_DATA_ERROR" && messageOf(error) !== "incorrect header check";
  return hasManifest || failsChecksum ? damaged(path, messageOf(error)) : foreign(path);
}

/** Reads the whole archive, whose gzip checksum covers every byte, and writes nothing. */
export async function inspectArchive(path: string, signal: AbortSignal): Promise<Inspected> {
  const hash = createHash("sha256");
  let manifest: Manifest | undefined;
  let judge: ReturnType<typeof memberJudge> | undefined;
  let diskBytes = 0;
  let refusal: unknown;

  const readManifest = (entry: ReadEntry): void => {
    if (entry.path !== MANIFEST_NAME || entry.type !== "File" || entry.size > LARGEST_MANIFEST_BYTES)
      throw foreign(path);
    const chunks: Buffer[] = [];
    entry.on("end", () => {
      manifest = manifestIn(path, Buffer.concat(chunks).toString());
      judge = memberJudge(manifest.layers.map(({ folder }) => folder));
    });
    entry.on("data", (chunk) => chunks.push(chunk));
  };
  const check = (entry: ReadEntry): void => {
    const objection = judge?.(entry);
    if (objection) throw new InputError(`${path} is refused: ${quoted(entry.path)} ${objection}`);
    if (entry.type !== "Link")
      diskBytes += Math.ceil((entry.size || 1) / DISK_BLOCK_BYTES) * DISK_BLOCK_BYTES;
    entry.resume();
  };
  const take = (entry: ReadEntry): void => (judge === undefined ? readManifest(entry) : check(entry));
  // It works within `write`, so what its listeners throw ends the pipeline.
  const parser = new Parser({ strict: true, onReadEntry: take }).on("ignoredEntry", take);
  const feed = (step: () => unknown): void => {
    try {
      step();
    } catch (error) {
      // The pipeline would report only that its stream was left.
      refusal = error;
      throw error;
    }
  };

  try {
    if (!statSync(path).isFile()) throw new InputError(`cannot read ${path}: it is not a regular file`);
    await pipeline(
      createReadStream(path, { highWaterMark: CHUNK_BYTES }).on("data", (chunk) => hash.update(chunk)),
      createGunzip({ chunkSize: CHUNK_BYTES }),
      async (chunks: AsyncIterable<Buffer>) => {
        for await (const chunk of chunks) feed(() => parser.write(chunk));
        feed(() => parser.end());
      },
      { signal },
    );
  } catch (error) {
    signal.throwIfAborted();
    throw failureOf(path, refusal ?? error, manifest !== undefined);
  }
  if (manifest === undefined) throw foreign(path);
  return { manifest, diskBytes, sha256: hash.digest("hex") };
}
