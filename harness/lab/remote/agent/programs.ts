import type { Duplex, Readable, Writable } from "node:stream";
import { messageOf } from "../../../errors.js";
import type { Process } from "../../../process.js";
import type { Channel } from "../channel.js";
import type { Reports } from "./agent.js";

/** The programs that run for the far side, by its numbers for them. Bytes are in Base64, and none ends a stream. */
export class Programs {
  private readonly running = new Map<number, Process>();

  constructor(private readonly channel: () => Channel<Reports>) {}

  add(id: number, start: () => Process): void {
    const channel = this.channel();
    let started: Process;
    try {
      started = start();
    } catch (error) {
      channel.tell("printed", id, 2, Buffer.from(messageOf(error)).toString("base64"));
      channel.tell("exited", id, 127);
      return;
    }
    this.running.set(id, started);
    const outputs: (Readable | Duplex)[] = [started.stdout, started.stderr, ...started.pipes];
    for (const [index, stream] of outputs.entries()) {
      stream
        .on("data", (bytes) => channel.tell("printed", id, index + 1, Buffer.from(bytes).toString("base64")))
        .on("end", () => channel.tell("printed", id, index + 1));
    }
    void started.exited.then((status) => {
      this.running.delete(id);
      channel.tell("exited", id, status);
    });
  }

  feed(id: number, descriptor: number, bytes?: string): void {
    const started = this.running.get(id);
    const stream: Writable | undefined = descriptor === 0 ? started?.stdin : started?.pipes[descriptor - 3];
    if (bytes === undefined) stream?.end();
    else stream?.write(Buffer.from(bytes, "base64"));
  }

  async kill(id: number): Promise<void> {
    await this.running.get(id)?.[Symbol.asyncDispose]();
  }
}
