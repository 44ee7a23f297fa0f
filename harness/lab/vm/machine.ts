import type { Duplex } from "node:stream";
import { MachineError } from "../../errors.js";
import { describeExit, type Process } from "../../process.js";
import { TUN_PATH } from "../../tunnel/program.js";
import { unlessAborted, within } from "../../waiting.js";
import { type AdministeredHost, SCRATCH } from "../host.js";
import { devicesOf } from "./accelerator.js";
import { consoleLines, consoleWords } from "./console.js";
import { qemuLayer } from "./layers.js";
import { type Accelerator, type Hardware, qemuArguments } from "./qemu-arguments.js";

const KEPT_CONSOLE_CHARACTERS = 256 * 1024;

export interface MachinePlan extends Hardware {
  /** For errors: "the image osv.img". */
  readonly title: string;
  readonly mounts: Readonly<Record<string, string>>;
}

/** A running QEMU. It is a program of the sender's like any other: on its cores, at its cost, with no rights. */
export class Machine implements AsyncDisposable {
  /** Why it ended. */
  readonly ended: Promise<string>;
  private readonly qemu: Process;
  private text = "";

  constructor(
    host: AdministeredHost,
    private readonly plan: MachinePlan,
    accelerator: Accelerator,
  ) {
    this.qemu = host.start({
      name: "QEMU",
      account: "sender",
      layer: qemuLayer,
      argv: qemuArguments(plan, accelerator),
      // What the guest writes to a disk goes there.
      env: { TMPDIR: SCRATCH },
      devices: [TUN_PATH, ...devicesOf(accelerator)],
      mounts: plan.mounts,
      pipes: plan.hasAgentPort ? 1 : 0,
    });
    this.qemu.stdout.setEncoding("utf8").on("data", (piece: string) => {
      this.text = (this.text + piece).slice(-KEPT_CONSOLE_CHARACTERS);
    });
    this.ended = this.qemu.exited.then((status) =>
      status === 0 ? "it shut down or restarted" : describeExit("QEMU", status, this.qemu.log()),
    );
  }

  get console(): string {
    return this.text;
  }

  get agentPort(): Duplex {
    const [port] = this.qemu.pipes;
    if (port === undefined) throw new Error("the machine has no port for an agent");
    return port;
  }

  /** `what` is said of the guest: "did not boot". */
  failure(what: string, cause: string): MachineError {
    return new MachineError(
      `${this.plan.title} ${what}: ${cause}; ${consoleWords(this.text)}`,
      ...consoleLines(this.text).map((line) => `| ${line}`),
    );
  }

  /** Waits for `readiness`. If that fails, or the machine ends first, nothing of it is left. */
  async boot(
    readiness: Promise<void>,
    limitMs: number,
    late: () => string,
    stop: AbortSignal,
  ): Promise<void> {
    const death = this.ended.then((cause) => Promise.reject(new Error(cause)));
    try {
      await unlessAborted(within(Promise.race([readiness, death]), limitMs, ""), stop);
    } catch (error) {
      await this[Symbol.asyncDispose]();
      stop.throwIfAborted();
      const cause = error instanceof Error ? error.message : "";
      throw this.failure("did not boot", cause || `${late()} within ${limitMs / 1000} s (--vm-timeout)`);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.qemu[Symbol.asyncDispose]();
  }
}
