import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { deferred } from "../../deferred.js";
import { messageOf } from "../../errors.js";

const BEAT_MS = 1000;
/** A pulled cable closes nothing, so each side gives the other up after this much silence. */
export const SILENCE_LIMIT_MS = 20_000;
/** A login script may print anything before the first message. */
const MARK = "\u001equicgap ";

type Services<T> = { [Name in keyof T]: (...args: never[]) => unknown };

type Message =
  | { readonly name: string; readonly args: readonly unknown[]; readonly id?: number }
  | { readonly id: number; readonly result?: unknown; readonly error?: string }
  | { readonly beat: true };

interface Pending {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** Calls in both directions over a pair of pipes, as lines of JSON. They are begun in the order in which they were made. */
export class Channel<Far extends Services<Far>> {
  private readonly ending = deferred<Error>();
  /** Why it ended. */
  readonly closed = this.ending.promise;
  private reason?: Error;
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;
  private silentMs = 0;
  // Counted in beats, so that a pause of this process is not held against the other.
  private readonly beating = setInterval(() => this.beat(), BEAT_MS).unref();

  constructor(
    input: Readable,
    private readonly output: Writable,
    private readonly services: object,
    private readonly explain: (cause: "silence" | "end") => Promise<Error> | Error,
  ) {
    input.on("data", () => {
      this.silentMs = 0;
    });
    output.on("error", () => {});
    createInterface({ input })
      .on("line", (line) => this.hear(line))
      .on("error", () => void this.end("end"))
      .on("close", () => void this.end("end"));
  }

  call<Name extends keyof Far & string>(
    name: Name,
    ...args: Parameters<Far[Name]>
  ): Promise<Awaited<ReturnType<Far[Name]>>> {
    if (this.reason) return Promise.reject(this.reason);
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      this.pending.set(id, { resolve: resolve as Pending["resolve"], reject });
      this.send({ name, args, id });
    });
  }

  /** A call that gets no answer. */
  tell<Name extends keyof Far & string>(name: Name, ...args: Parameters<Far[Name]>): void {
    this.send({ name, args });
  }

  private send(message: Message): void {
    if (this.output.writable) this.output.write(`${MARK}${JSON.stringify(message)}\n`);
  }

  private beat(): void {
    this.send({ beat: true });
    this.silentMs += BEAT_MS;
    if (this.silentMs >= SILENCE_LIMIT_MS) void this.end("silence");
  }

  private async end(cause: "silence" | "end"): Promise<void> {
    clearInterval(this.beating);
    const reason = await this.explain(cause);
    this.reason ??= reason;
    for (const { reject } of this.pending.values()) reject(this.reason);
    this.pending.clear();
    this.ending.resolve(this.reason);
  }

  private hear(line: string): void {
    const message = parsed(line);
    if (message === undefined || "beat" in message) return;
    if ("name" in message) {
      void this.serve(message.name, message.args).then((answer) => {
        if (message.id !== undefined) this.send({ id: message.id, ...answer });
      });
      return;
    }
    const waiting = this.pending.get(message.id);
    this.pending.delete(message.id);
    if (message.error === undefined) waiting?.resolve(message.result);
    else waiting?.reject(new Error(message.error));
  }

  private async serve(name: string, args: readonly unknown[]): Promise<{ result?: unknown; error?: string }> {
    try {
      const service = Reflect.get(this.services, name) as (...args: unknown[]) => unknown;
      // JSON spells an argument that is undefined as null.
      const given = args.map((each) => each ?? undefined);
      return { result: await service.apply(this.services, given) };
    } catch (error) {
      return { error: messageOf(error) };
    }
  }
}

function parsed(line: string): Message | undefined {
  const start = line.indexOf(MARK);
  try {
    return start < 0 ? undefined : (JSON.parse(line.slice(start + MARK.length)) as Message);
  } catch {
    // The last line before a connection broke.
    return undefined;
  }
}
