import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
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

/** Collects evidence in memory, so that no disk is touched during a trial and a full one fails none. */
export class EvidenceBuffer implements Evidence {
  private readonly files = new Map<string, string>();
  private readonly binaries = new Map<string, Uint8Array>();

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

  /** Replaces whatever an interrupted attempt at the same trial left. */
  store(runDir: string, trialId: string): void {
    const folder = evidencePath(runDir, trialId);
    try {
      rmSync(folder, { recursive: true, force: true });
      mkdirSync(folder, { recursive: true });
      for (const [name, content] of [...this.files, ...this.binaries])
        writeFileSync(join(folder, name), content);
    } catch (error) {
      rmSync(folder, { recursive: true, force: true });
      throw writeFailure(folder, error);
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
