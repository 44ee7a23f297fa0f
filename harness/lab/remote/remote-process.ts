import { Duplex, PassThrough, Writable } from "node:stream";
import { deferred } from "../../deferred.js";
import { KEPT_LOG_CHARACTERS, type Process } from "../../process.js";

export interface Wires {
  /** Without bytes, it ends the stream. */
  feed(descriptor: number, bytes?: string): void;
  kill(): void;
}

/** A program on a real host, as this machine sees it. */
export class RemoteProcess implements Process {
  readonly stdin: Writable;
  readonly stdout = new PassThrough();
  readonly stderr = new PassThrough();
  readonly pipes: readonly Duplex[];
  private readonly ending = deferred<number>();
  readonly exited = this.ending.promise;
  private readonly outputs: readonly PassThrough[];
  private kept = "";

  constructor(
    private readonly wires: Wires,
    pipeCount: number,
  ) {
    const fromPipes = Array.from({ length: pipeCount }, () => new PassThrough());
    this.stdin = this.inputOn(0);
    this.pipes = fromPipes.map((readable, index) =>
      Duplex.from({ readable, writable: this.inputOn(3 + index) }).on("error", () => {}),
    );
    this.outputs = [this.stdout, this.stderr, ...fromPipes];
    this.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.kept = (this.kept + text).slice(-KEPT_LOG_CHARACTERS);
    });
  }

  log(): string {
    return this.kept;
  }

  hear(descriptor: number, bytes?: string): void {
    const stream = this.outputs[descriptor - 1];
    if (bytes === undefined) stream?.end();
    else if (stream?.writable) stream.write(Buffer.from(bytes, "base64"));
  }

  /** `lastWords` are quicgap's own, for a program that it has lost. */
  end(status: number, lastWords?: string): void {
    if (lastWords !== undefined && this.stderr.writable) this.stderr.write(`\n${lastWords}\n`);
    for (const stream of this.outputs) stream.end();
    // Streams hand on what they hold before this.
    setImmediate(() => this.ending.resolve(status));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.wires.kill();
    await this.exited;
  }

  private inputOn(descriptor: number): Writable {
    const { wires } = this;
    return new Writable({
      write(bytes: Buffer, _encoding, done) {
        wires.feed(descriptor, bytes.toString("base64"));
        done();
      },
      final(done) {
        wires.feed(descriptor);
        done();
      },
    }).on("error", () => {});
  }
}
