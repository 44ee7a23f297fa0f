import { readdirSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import type { Agent } from "./agent/agent.js";
import type { Channel } from "./channel.js";

/** Stands for the folder that holds the content there, in a command's mounts. */
export const CONTENT = "content";
export const PIECE_BYTES = 2 ** 20;
/** So that a long way to the host does not set the pace. */
const PIECES_UNDER_WAY = 16;

export interface ContentFile {
  readonly sizeBytes: number;
  /** It is all zeros, and takes no disk. */
  readonly isHole: boolean;
  /** Differs once it has changed. */
  readonly stamp: string;
}

export function contentOf(folder: string | undefined): Map<string, ContentFile> {
  const files = new Map<string, ContentFile>();
  for (const path of folder === undefined ? [] : readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    const file = statSync(join(folder ?? "", path));
    // A file system may keep a small file without a block of its own.
    const isHole = file.blocks === 0 && file.size > PIECE_BYTES;
    if (file.isFile())
      files.set(path, { sizeBytes: file.size, isHole, stamp: `${file.size} ${file.mtimeMs}` });
  }
  return files;
}

/** The run's content on a real host. */
export class ContentCopy {
  private readonly stamps = new Map<string, string>();
  private updating: Promise<void> = Promise.resolve();
  private readonly underWay: Promise<void>[] = [];

  constructor(
    readonly folder: string | undefined,
    private readonly channel: Channel<Agent>,
  ) {}

  /** Sends what has changed since the last time. */
  update(): Promise<void> {
    this.updating = this.updating.catch(() => {}).then(() => this.sendChanges());
    return this.updating;
  }

  private async sendChanges(): Promise<void> {
    const changed = [...contentOf(this.folder)].filter(
      ([path, { stamp }]) => this.stamps.get(path) !== stamp,
    );
    for (const [path, file] of changed) await this.send(path, file);
    await Promise.all(this.underWay.splice(0));
    // Or the kernel would write it back in the middle of a trial.
    if (changed.some(([, { isHole, sizeBytes }]) => sizeBytes > 0 && !isHole))
      await this.channel.call("flushContent");
    for (const [path, { stamp }] of changed) this.stamps.set(path, stamp);
  }

  private async send(path: string, { sizeBytes, isHole }: ContentFile): Promise<void> {
    await this.pace(this.channel.call("sizeContent", path, sizeBytes));
    if (isHole) return;
    await using file = await open(join(this.folder ?? "", path));
    for (let offset = 0; offset < sizeBytes; offset += PIECE_BYTES) {
      const { buffer, bytesRead } = await file.read(Buffer.alloc(PIECE_BYTES), 0, PIECE_BYTES, offset);
      await this.pace(
        this.channel.call("fillContent", path, offset, buffer.toString("base64", 0, bytesRead)),
      );
    }
  }

  private async pace(call: Promise<void>): Promise<void> {
    // It is awaited later, and may fail before that.
    call.catch(() => {});
    this.underWay.push(call);
    if (this.underWay.length > PIECES_UNDER_WAY) await this.underWay.shift();
  }
}
