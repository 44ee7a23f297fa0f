import { createHash, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ExplainedError } from "../../../harness/errors.js";
import { syncFolder, writeAtomically, writeFailure } from "../../../harness/results/atomic-write.js";
import {
  codingsOf,
  type Effort,
  encodeBody,
  isKnownCoding,
  isPlausibleWireSize,
  newEffort,
} from "./coding.js";
import { BODIES_FOLDER, MIRROR_FILE } from "./layout.js";
import { type Header, MIRROR_FORMAT_VERSION, type Mirror, type MirrorObject } from "./mirror.js";
import { contentEncodingOf, normalHeaders, normalUrl, TOKEN } from "./normal-form.js";
import { Notes } from "./notes.js";

export interface AddedResponse {
  readonly method: string;
  readonly url: string;
  readonly status: number;
  readonly headers: readonly Header[];
  /** Decoded, unless `isEncoded`. */
  readonly body: Uint8Array;
  /** Of the body as it was served, if known. */
  readonly wireBytes?: number;
  /** The body is already as on the wire. */
  readonly isEncoded?: boolean;
}

const TOLERATED_SIZE_ERROR = 0.01;

/** Writes a mirror beside its place, and moves it there when it is whole. */
export class MirrorBuilder {
  readonly #place: { readonly folder: string; readonly draft: string } | undefined;
  readonly #objects = new Map<string, MirrorObject>();
  readonly #written = new Set<string>();
  readonly #notes: Notes = new Notes();
  readonly #effort: Effort = newEffort();
  /** Over the bodies that were compressed again and whose recorded size is known. */
  readonly #totals = { recordedBytes: 0, storedBytes: 0 };

  /** Without a folder it only checks: its objects have no `body`, and their `bytes` are estimates. */
  constructor(folder: string | undefined) {
    if (folder === undefined) return;
    const draft = join(dirname(folder), `.${basename(folder)}.${randomBytes(4).toString("hex")}.tmp`);
    this.#place = { folder, draft };
  }

  add(response: AddedResponse): void {
    const url = normalUrl(response.url);
    const method = response.method.toUpperCase();
    const { status } = response;
    if (
      url === undefined ||
      !TOKEN.test(method) ||
      !Number.isInteger(status) ||
      status < 200 ||
      status > 999
    ) {
      this.#notes.add("Left out, as no final HTTP response", url ?? response.url);
      return;
    }
    const key = `${method} ${url}`;
    if (this.#objects.has(key)) return;
    let headers = normalHeaders(response.headers);
    const coding = contentEncodingOf(headers);
    const isUnknown = !response.isEncoded && !isKnownCoding(coding);
    if (isUnknown) this.#notes.add("Stored uncompressed, as the content-encoding is unknown", url);
    if (isUnknown || response.body.length === 0) {
      headers = headers.filter(([name]) => name !== "content-encoding");
    }
    this.#objects.set(key, { method, url, status, headers, ...this.#store(response, coding) });
  }

  finish(facts: Omit<Mirror, "formatVersion" | "objects">): Mirror {
    const normal = (url: string): string => normalUrl(url) ?? url;
    const first = normal(facts.pages[0]);
    const mirror: Mirror = {
      formatVersion: MIRROR_FORMAT_VERSION,
      ...facts,
      pages: [first, ...[...new Set(facts.pages.map(normal))].slice(1)],
      notes: [...facts.notes, ...this.#notes.sentences(), ...this.#sizeNote()],
      objects: [...this.#objects.values()],
    };
    this.#write((draft, folder) => {
      if (existsSync(folder)) throw new Error("It exists already.");
      writeAtomically(join(draft, MIRROR_FILE), `${JSON.stringify(mirror)}\n`);
      renameSync(draft, folder);
      syncFolder(dirname(folder));
    });
    return mirror;
  }

  /** Does nothing after `finish`. */
  discard(): void {
    if (this.#place) rmSync(this.#place.draft, { recursive: true, force: true });
  }

  #store({ body, wireBytes, isEncoded }: AddedResponse, coding: string): { body?: string; bytes: number } {
    if (body.length === 0) return { bytes: 0 };
    const isCompressed = !isEncoded && codingsOf(coding).length > 0;
    const recordedBytes = isCompressed && isPlausibleWireSize(wireBytes, body.length) ? wireBytes : undefined;
    if (!this.#place) return { bytes: recordedBytes ?? body.length };
    const stored = isCompressed ? encodeBody(body, coding, recordedBytes, this.#effort) : body;
    if (recordedBytes !== undefined) {
      this.#totals.recordedBytes += recordedBytes;
      this.#totals.storedBytes += stored.length;
    }
    const hash = createHash("sha256").update(stored).digest("hex");
    if (!this.#written.has(hash)) {
      this.#write((draft) => writeFileSync(join(draft, BODIES_FOLDER, hash), stored));
      this.#written.add(hash);
    }
    return { body: hash, bytes: stored.length };
  }

  #write(action: (draft: string, folder: string) => void): void {
    if (!this.#place) return;
    const { draft, folder } = this.#place;
    try {
      if (this.#written.size === 0) mkdirSync(join(draft, BODIES_FOLDER), { recursive: true });
      action(draft, folder);
    } catch (error) {
      if (existsSync(draft)) this.discard();
      throw error instanceof ExplainedError ? error : writeFailure(folder, error);
    }
  }

  #sizeNote(): string[] {
    const { recordedBytes, storedBytes } = this.#totals;
    if (Math.abs(storedBytes - recordedBytes) <= recordedBytes * TOLERATED_SIZE_ERROR) return [];
    const percent = (Math.abs(storedBytes / recordedBytes - 1) * 100).toFixed(1);
    const side = storedBytes > recordedBytes ? "more" : "less";
    return [
      `The compressed bodies come to ${storedBytes} bytes, ${percent}% ${side} than the ${recordedBytes} recorded.`,
    ];
  }
}
