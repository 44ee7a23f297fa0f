import { closeSync, copyFileSync, openSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { messageOf } from "../../errors.js";
import { outputOf, type Process } from "../../process.js";
import type { HeldFile } from "../../results/evidence.js";
import { makeCacheFolder } from "../../toolbox/cache.js";
import {
  type Account,
  type AdministeredHost,
  type Command,
  type CpuRecorder,
  type CpuRecording,
  SCRATCH,
} from "../host.js";
import { administration, relayTo } from "../host-tools.js";
import type { Agent, HostName, Plain, Reports } from "./agent/agent.js";
import type { Channel } from "./channel.js";
import { CONTENT, type ContentCopy, PIECE_BYTES } from "./content-copy.js";
import { RemoteProcess } from "./remote-process.js";

const LOST = 255;

/** The programs that run on one real host, by number. */
export class Switchboard implements Omit<Reports, "waiting"> {
  private readonly running = new Map<number, RemoteProcess>();
  private lastId = 0;

  nextId(): number {
    return ++this.lastId;
  }

  add(id: number, started: RemoteProcess): void {
    this.running.set(id, started);
  }

  printed(id: number, descriptor: number, bytes?: string): void {
    this.running.get(id)?.hear(descriptor, bytes);
  }

  exited(id: number, status: number, lastWords?: string): void {
    this.running.get(id)?.end(status, lastWords);
    this.running.delete(id);
  }

  loseAll(reason: Error): void {
    for (const id of this.running.keys()) this.exited(id, LOST, reason.message);
  }
}

/** A host whose work the agent does. */
export class RemoteHost implements AdministeredHost {
  /** Once known, the counters of the host's other devices are left out. */
  device?: string;
  /** A program may have to wait for its content, and nothing that was asked after its start may overtake it. */
  private turn: Promise<unknown> = Promise.resolve();
  private readonly running = new Set<Process>();

  constructor(
    private readonly name: HostName,
    private readonly channel: Channel<Agent>,
    private readonly switchboard: Switchboard,
    private readonly content: ContentCopy,
  ) {}

  start(command: Command): Process {
    const { channel, switchboard } = this;
    const id = switchboard.nextId();
    const started = new RemoteProcess(
      {
        feed: (descriptor, bytes) => void this.turn.then(() => channel.tell("feed", id, descriptor, bytes)),
        kill: () => void this.turn.then(() => channel.tell("kill", id)),
      },
      command.pipes ?? 0,
    );
    switchboard.add(id, started);
    this.running.add(started);
    void started.exited.then(() => this.running.delete(started));
    const fail = (error: unknown): void => switchboard.exited(id, LOST, messageOf(error));
    this.turn = this.turn
      .then(async () => {
        const mounts = await this.mountsThere(command);
        channel.call("start", this.name, id, { ...command, mounts }).catch(fail);
      })
      .catch(fail);
    return started;
  }

  administer(argv: readonly string[], input = ""): Promise<string> {
    const command = administration(argv);
    return outputOf(command.name, this.start(command), input);
  }

  writeFile(path: string, text: string, mode = 0o666): Promise<void> {
    return this.ask("writeFile", path, text, mode);
  }

  makeFolder(path: string): Promise<void> {
    return this.ask("makeFolder", path);
  }

  readFile(path: string): Promise<string | undefined> {
    return this.ask("readFile", path);
  }

  listFolder(path: string): Promise<string[]> {
    return this.ask("listFolder", path);
  }

  sizeOf(path: string): Promise<number | undefined> {
    return this.ask("sizeOf", path);
  }

  /** It is brought here at once, into a file without a name. */
  async holdFile(path: string): Promise<HeldFile> {
    const sizeBytes = await this.sizeOf(path);
    if (sizeBytes === undefined) throw new Error(`${path} does not exist`);
    const name = join(makeCacheFolder("ramdisk"), `held-${process.pid}`);
    const descriptor = openSync(name, "w+");
    rmSync(name);
    try {
      for (let offset = 0; offset < sizeBytes; offset += PIECE_BYTES) {
        const length = Math.min(PIECE_BYTES, sizeBytes - offset);
        const piece = await this.channel.call("readPiece", this.name, path, offset, length);
        writeFileSync(descriptor, Buffer.from(piece, "base64"));
      }
    } catch (error) {
      closeSync(descriptor);
      throw error;
    }
    return {
      sizeBytes,
      copyTo: (target) => copyFileSync(`/proc/self/fd/${descriptor}`, target),
      [Symbol.dispose]: () => closeSync(descriptor),
    };
  }

  async readNetworkCounters(name: string): Promise<string> {
    const text = await this.ask("readNetworkCounters", name);
    if (name !== "dev" || this.device === undefined) return text;
    const isKept = (line: string): boolean => ["lo", this.device].includes(line.split(":")[0]?.trim());
    return text.split("\n").filter(isKept).join("\n");
  }

  connect(port: number): Duplex {
    return relayTo(this, port);
  }

  settle(account: Account, quietMs: number): Promise<boolean> {
    return this.ask("settle", account, quietMs);
  }

  recordCpu(account: Account, intervalMs: number): CpuRecorder {
    const id = this.switchboard.nextId();
    void this.turn.then(() => this.channel.tell("watchCpu", this.name, id, account, intervalMs));
    const take = (step: "open" | "close") => this.turn.then(() => this.channel.call("record", id, step));
    return {
      open: async () => void (await take("open")),
      close: async () => (await take("close")) as CpuRecording,
    };
  }

  async reset(): Promise<void> {
    // A program's log becomes evidence when its end is heard here, which the agent's answer could overtake.
    await Promise.all([...this.running].map((started) => started[Symbol.asyncDispose]()));
    await this.ask("reset");
  }

  private async ask<Method extends keyof Plain>(
    method: Method,
    ...args: Parameters<Plain[Method]>
  ): Promise<Awaited<ReturnType<Plain[Method]>>> {
    await this.turn;
    return (await this.channel.call("plain", this.name, method, args)) as Awaited<ReturnType<Plain[Method]>>;
  }

  private async mountsThere({ name, layer, mounts = {} }: Command): Promise<Record<string, string>> {
    const there: Record<string, string> = {};
    for (const [to, from] of Object.entries(mounts)) {
      if (from === this.content.folder) await this.content.update();
      there[to] = from === this.content.folder ? CONTENT : from;
    }
    const isPortable = (from: string): boolean => from === CONTENT || from.startsWith(`${SCRATCH}/`);
    if (layer === "machine" || !Object.values(there).every(isPortable))
      throw new Error(`${name} needs files of the machine that quicgap runs on`);
    return there;
  }
}
