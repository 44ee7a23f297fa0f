import { constants } from "node:os";
import { type Duplex, PassThrough, Writable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { finished } from "node:stream/promises";
import { deferred } from "../../deferred.js";
import { outputOf, type Process } from "../../process.js";
import { encodeFrame, type Frame, frameDecoder, KIND } from "./frames.js";

const KEPT_LOG_CHARACTERS = 256 * 1024;
const KILLED = 128 + constants.signals.SIGKILL;

export interface GuestProgram {
  /** The folder of the guest that becomes its root. */
  readonly root: string;
  readonly user: number;
  readonly env: Readonly<Record<string, string>>;
  readonly argv: readonly string[];
}

interface Request {
  readonly process: Process;
  take(frame: Frame): void;
}

/** Talks to `quicgap-agent` in the guest. When the port closes, all that is under way ends as if killed. */
export class Agent {
  private readonly requests = new Map<number, Request>();
  private readonly greeting = deferred<void>();
  private lastId = 0;
  isGone = false;

  constructor(private readonly port: Duplex) {
    const decode = frameDecoder();
    port.on("data", (piece: Buffer) => {
      this.greeting.resolve();
      for (const frame of decode(piece)) this.requests.get(frame.id)?.take(frame);
    });
    port.on("close", () => {
      this.isGone = true;
      for (const id of this.requests.keys()) this.abandon(id);
    });
  }

  get isUp(): Promise<void> {
    return this.greeting.promise;
  }

  start({ root, user, env, argv }: GuestProgram): Process {
    const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    const fields = [root, String(user), ...variables, "", ...argv];
    if (fields.some((field) => field.includes("\0"))) throw new Error("an argument cannot hold a zero byte");
    return this.ask(KIND.start, fields.map((field) => `${field}\0`).join(""));
  }

  /** Undefined if there is no such file. */
  async read(path: string): Promise<Buffer | undefined> {
    const reading = this.ask(KIND.read, path);
    const [bytes, status] = await Promise.all([buffer(reading.stdout), reading.exited]);
    if (status === constants.errno.ENOENT) return undefined;
    if (status !== 0)
      throw new Error(`the guest's ${path} cannot be read: ${reading.log() || "the guest is gone"}`);
    return bytes;
  }

  async write(path: string, text: string, mode: number): Promise<void> {
    await outputOf(`writing ${path}`, this.ask(KIND.write, [path, mode.toString(8), text].join("\0")));
  }

  async makeFolder(path: string): Promise<void> {
    await outputOf(`making ${path}`, this.ask(KIND.write, path));
  }

  async killAll(): Promise<void> {
    await Promise.all([...this.requests.values()].map(({ process }) => process[Symbol.asyncDispose]()));
  }

  private abandon(id: number): void {
    this.requests.get(id)?.take({ kind: KIND.exit, id, payload: Buffer.of(KILLED) });
  }

  private ask(kind: number, text: string): Process {
    const id = ++this.lastId;
    const send = (what: number, payload: Buffer = Buffer.alloc(0)): void => {
      if (this.requests.has(id) && !this.isGone) this.port.write(encodeFrame({ kind: what, id, payload }));
    };
    const [stdout, stderr] = [new PassThrough(), new PassThrough()];
    let log = "";
    stderr.setEncoding("utf8").on("data", (piece: string) => {
      log = (log + piece).slice(-KEPT_LOG_CHARACTERS);
    });
    const exit = deferred<number>();
    const process: Process = {
      stdin: new Writable({
        write: (piece: Buffer, _encoding, done) => done(void send(KIND.input, piece)),
        final: (done) => done(void send(KIND.endInput)),
      }).on("error", () => {}),
      stdout,
      stderr,
      pipes: [],
      exited: exit.promise,
      log: () => log,
      async [Symbol.asyncDispose]() {
        send(KIND.kill);
        await exit.promise;
      },
    };
    const end = async (status: number): Promise<void> => {
      this.requests.delete(id);
      // As Node does for a child process, output that nobody reads is let go.
      const streams = [stdout, stderr].map((stream) => stream.end().resume());
      await Promise.allSettled(streams.map((stream) => finished(stream)));
      exit.resolve(status);
    };
    this.requests.set(id, {
      process,
      take(frame) {
        if (frame.kind === KIND.exit) void end(frame.payload.readUInt8(0));
        else (frame.kind === KIND.stdout ? stdout : stderr).write(frame.payload);
      },
    });
    send(kind, Buffer.from(text));
    if (this.isGone) setImmediate(() => this.abandon(id));
    return process;
  }
}
