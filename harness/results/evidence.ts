import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { roughBytes } from "../rough.js";
import { freeDiskBytes } from "../toolbox/cache.js";
import { writeFailure } from "./atomic-write.js";
import { RUN_FILES } from "./files.js";

/** A trial's raw evidence, by file name. */
export interface Evidence {
  /** Undefined if it is not there. */
  text(name: string): string | undefined;
  /** For a file that is no text. */
  bytes(name: string): Uint8Array | undefined;
}

/** A JSON file of the evidence. Its name and its shape are declared once, for both writer and reader. */
export interface EvidenceFile<T> {
  save(evidence: EvidenceBuffer, value: T): void;
  /** Undefined if it is missing or cut short. */
  read(evidence: Evidence): T | undefined;
}

export function evidenceFile<T>(name: string): EvidenceFile<T> {
  return {
    save: (evidence, value) => evidence.add(name, `${JSON.stringify(value)}\n`),
    read(evidence) {
      const text = evidence.text(name);
      return text?.endsWith("\n") ? (JSON.parse(text) as T) : undefined;
    },
  };
}

export function evidencePath(runDir: string, trialId: string): string {
  return join(runDir, RUN_FILES.raw, trialId);
}

/** A file that stays where it is, outside this process's memory, until it is stored. */
export interface HeldFile extends Disposable {
  readonly sizeBytes: number;
  copyTo(path: string): void;
}

/** What a held file must leave free, so that the rest of the run still has room. */
const SPARE_DISK_BYTES = 200e6;

/** One that the disk has no room for gives way to a note, since the run can do without it. */
function storeHeld(path: string, file: HeldFile): void {
  const freeBytes = freeDiskBytes(path);
  if (file.sizeBytes + SPARE_DISK_BYTES > freeBytes) {
    const sizes = `it has ${roughBytes(file.sizeBytes)}, and the disk had ${roughBytes(freeBytes)} free`;
    writeFileSync(`${path}.not-kept`, `This file was not kept: ${sizes}.\n`);
    return;
  }
  file.copyTo(path);
  // Or writing it back would disturb the next trial.
  writeFileSync(path, "", { flag: "a", flush: true });
}

/** Collects evidence in memory, so that no disk is touched during a trial and a full one fails none. */
export class EvidenceBuffer implements Evidence {
  private readonly files = new Map<string, string>();
  private readonly binaries = new Map<string, Uint8Array>();
  private readonly held = new Map<string, HeldFile>();

  /** Appends to the file. */
  add(name: string, text: string): void {
    this.files.set(name, (this.files.get(name) ?? "") + text);
  }

  text(name: string): string | undefined {
    return this.files.get(name);
  }

  setBytes(name: string, bytes: Uint8Array): void {
    this.binaries.set(name, bytes);
  }

  bytes(name: string): Uint8Array | undefined {
    return this.binaries.get(name);
  }

  /** Takes the file over, to be stored once and never read here. */
  hold(name: string, file: HeldFile): void {
    this.held.set(name, file);
  }

  /** Replaces whatever an interrupted attempt at the same trial left. */
  store(runDir: string, trialId: string): void {
    const folder = evidencePath(runDir, trialId);
    try {
      rmSync(folder, { recursive: true, force: true });
      mkdirSync(folder, { recursive: true });
      for (const [name, content] of [...this.files, ...this.binaries])
        writeFileSync(join(folder, name), content);
      for (const [name, file] of this.held) storeHeld(join(folder, name), file);
    } catch (error) {
      rmSync(folder, { recursive: true, force: true });
      throw writeFailure(folder, error);
    } finally {
      for (const file of this.held.values()) file[Symbol.dispose]();
      this.held.clear();
    }
  }
}

export function storedEvidence(runDir: string, trialId: string): Evidence {
  const folder = evidencePath(runDir, trialId);
  return {
    text: (name) => unlessMissing(() => readFileSync(`${folder}/${name}`, "utf8")),
    bytes: (name) => unlessMissing(() => readFileSync(`${folder}/${name}`)),
  };
}

/** Runs are often passed on without their bulky evidence. */
function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
