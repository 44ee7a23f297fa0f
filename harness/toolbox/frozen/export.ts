import { createHash } from "node:crypto";
import {
  createWriteStream,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { codeOf, ExplainedError, InputError, MachineError, messageOf } from "../../errors.js";
import { roughBytes } from "../../rough.js";
import { cachePath, freeDiskBytes } from "../cache.js";
import { type Layer, layerPath } from "../layer.js";
import { withTar } from "./gnu-tar.js";
import { MANIFEST_NAME, type Manifest, manifestOf } from "./manifest.js";
import { bytesOf, fingerprintOf } from "./tree.js";

/** Programs shrink to less than this share. */
const PACKED_SHARE = 0.5;
/** Higher ones take several times as long for a few percent. */
const GZIP_LEVEL = 3;

export interface Exported {
  readonly manifest: Manifest;
  readonly bytes: number;
  readonly sha256: string;
}

function writeFailure(path: string, error: unknown): ExplainedError {
  if (error instanceof ExplainedError) return error;
  const Failure = [undefined, "ENOSPC", "EDQUOT"].includes(codeOf(error)) ? MachineError : InputError;
  return new Failure(`the toolbox could not be written to ${path}: ${messageOf(error)}`);
}

/** For before the layers are built, which takes minutes. */
export function requireFreeArchivePath(path: string): void {
  try {
    if (lstatSync(path, { throwIfNoEntry: false }))
      throw new InputError(`${path} exists already`, "Remove it, or name another file after --export.");
    mkdirSync(dirname(path), { recursive: true });
  } catch (error) {
    throw writeFailure(path, error);
  }
}

function requireRoom(path: string, layers: readonly Layer[]): void {
  const [neededBytes, freeBytes] = [PACKED_SHARE * bytesOf(layers.map(layerPath)), freeDiskBytes(path)];
  if (neededBytes > freeBytes)
    throw new MachineError(
      `the archive needs about ${roughBytes(neededBytes)}, and ${dirname(path)} has ${roughBytes(freeBytes)} free`,
    );
}

async function pack(manifest: Manifest, draft: string, signal: AbortSignal): Promise<string> {
  writeFileSync(join(dirname(draft), MANIFEST_NAME), `${JSON.stringify(manifest, null, 2)}\n`);
  const hash = createHash("sha256");
  await withTar(
    [
      ...["--create", "--format=posix", "--pax-option=delete=atime,delete=ctime", "--sort=name"],
      ...["--numeric-owner", "--owner=0", "--group=0", "-C", dirname(draft), MANIFEST_NAME],
      // One archive for all, so that what layers share by hard links is stored once, and shared again.
      ...["-C", cachePath("layers"), "--", ...manifest.layers.map(({ folder }) => folder)],
    ],
    (tar) =>
      pipeline(
        tar.stdout,
        createGzip({ level: GZIP_LEVEL, chunkSize: 2 ** 20 }).on("data", (chunk) => hash.update(chunk)),
        createWriteStream(draft, { flush: true }),
      ),
    signal,
  );
  for (const { name, folder, fingerprint } of manifest.layers)
    if (fingerprintOf(join(cachePath("layers"), folder)) !== fingerprint)
      throw new Error(`the layer ${name} changed meanwhile`);
  return hash.digest("hex");
}

/** Writes built layers to a .tar.gz, which gets its name once it is whole. The caller holds the machine's lock. */
export async function exportLayers(
  layers: readonly Layer[],
  path: string,
  signal: AbortSignal,
): Promise<Exported> {
  requireFreeArchivePath(path);
  requireRoom(path, layers);
  let folder: string | undefined;
  try {
    folder = mkdtempSync(`${path}.unfinished-`);
    const [manifest, draft] = [manifestOf(layers), join(folder, "archive")];
    const sha256 = await pack(manifest, draft, signal);
    requireFreeArchivePath(path);
    renameSync(draft, path);
    return { manifest, bytes: statSync(path).size, sha256 };
  } catch (error) {
    signal.throwIfAborted();
    throw writeFailure(path, error);
  } finally {
    if (folder !== undefined) rmSync(folder, { recursive: true, force: true });
  }
}
