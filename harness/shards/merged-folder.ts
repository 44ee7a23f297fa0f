import {
  constants,
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { writeAtomically, writeFailure } from "../results/atomic-write.js";
import { evidencePath } from "../results/evidence.js";
import { RUN_FILES } from "../results/files.js";
import { createRun } from "../results/folder.js";
import type { RunHeader } from "../results/run.js";
import { tracePaths } from "../run/trace-copies.js";
import { studyFileText } from "../study/restate.js";
import { readTraceBytes } from "../traces/read.js";
import { traceFileOf } from "../traces/store.js";
import { sum } from "../trial/reading.js";
import type { Merged, Source } from "./merge.js";

/** Files and folders alone: shards are passed around, and a link in one could lead anywhere. */
function copyPlain(from: string, to: string): void {
  const filter = (path: string): boolean => lstatSync(path).isFile() || lstatSync(path).isDirectory();
  try {
    if (existsSync(from)) cpSync(from, to, { recursive: true, filter, mode: constants.COPYFILE_FICLONE });
  } catch (error) {
    throw writeFailure(to, error);
  }
}

function bytesIn(path: string): number {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return sum(readdirSync(path).map((name) => bytesIn(join(path, name))));
  return stats?.isFile() ? stats.size : 0;
}

/** A folder may have been passed on without its evidence, or its copying cut off. */
function fullestEvidence(id: string, holders: readonly Source[]): string | undefined {
  const copies = holders
    .map(({ dir }) => evidencePath(dir, id))
    .map((path) => ({ path, bytes: bytesIn(path) }));
  return copies.sort((a, b) => b.bytes - a.bytes)[0]?.path;
}

/** Of each trace, the first copy that is as it was. */
function intactTraces(
  { study, traces = [] }: RunHeader,
  sources: readonly Source[],
): Map<string, Uint8Array> {
  const hashes = new Map(traces.map(({ path, sha256 }) => [path, sha256]));
  const copies = new Map<string, Uint8Array>();
  for (const path of tracePaths(study)) {
    for (const { dir } of sources) {
      const copy = join(dir, path);
      if (copies.has(path) || !lstatSync(copy, { throwIfNoEntry: false })?.isFile()) continue;
      const { bytes, sha256 } = traceFileOf(readTraceBytes(copy), copy);
      if (sha256 === (hashes.get(path) ?? sha256)) copies.set(path, bytes);
    }
  }
  return copies;
}

/** Each input's place in a source, preferring one that leads to a file on this machine. */
function inputPlaces({ inputs = [] }: RunHeader, sources: readonly Source[]): [path: string, at: string][] {
  return inputs.flatMap(({ path }): [string, string][] => {
    const places = sources
      .map(({ dir }) => join(dir, path))
      .filter((place) => lstatSync(place, { throwIfNoEntry: false }));
    const place = places.find(existsSync) ?? places[0];
    return place === undefined ? [] : [[path, place]];
  });
}

/** Returns the traces and inputs that did not come along. The folder is a run only once it is whole. */
export function writeMerged(dir: string, merged: Merged, sources: readonly Source[]): string[] {
  const { header, trials, origins } = merged;
  const traces = intactTraces(header, sources);
  const inputs = inputPlaces(header, sources);
  const links = new Map(
    inputs
      .filter(([, at]) => lstatSync(at).isSymbolicLink())
      .map(([path, at]) => [path, resolve(realpathSync(dirname(at)), readlinkSync(at))]),
  );
  const unlinked = createRun(dir, header, traces, links, () => {
    try {
      for (const [path, at] of inputs) if (!links.has(path)) copyPlain(at, join(dir, path));
      for (const [id, holders] of origins) {
        const from = fullestEvidence(id, holders);
        if (from !== undefined) copyPlain(from, evidencePath(dir, id));
      }
      writeAtomically(
        join(dir, RUN_FILES.trials),
        trials.map((trial) => `${JSON.stringify(trial)}\n`).join(""),
      );
    } catch (error) {
      rmSync(join(dir, RUN_FILES.raw), { recursive: true, force: true });
      throw error;
    }
  });
  writeAtomically(join(dir, RUN_FILES.study), studyFileText(header.study));
  return [
    ...tracePaths(header.study).filter((path) => !traces.has(path)),
    ...(header.inputs ?? [])
      .map(({ path }) => path)
      .filter((path) => !inputs.some(([each]) => each === path)),
    ...unlinked,
  ];
}
