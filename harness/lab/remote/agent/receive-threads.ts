import { readdirSync, readFileSync } from "node:fs";
import { getPriority, setPriority } from "node:os";
import { pinProcess } from "../../local/local-cpus.js";
import type { LocalHost } from "../../local/local-host.js";
import { allowedCpus } from "../../local/process-tree.js";
import { threadsNamed } from "../../local/receive-path.js";
import { change, keepUndo } from "./undo-log.js";

/** The kernel cuts a thread's name to this. */
const LONGEST_NAME = 15;

function prefixOf(device: string): string {
  return `napi/${device}-`.slice(0, LONGEST_NAME);
}

/** As in the lab on one machine, the card's receive work gets threads, which run on the receiver's cores and account. */
export class ReceiveThreads {
  /** Those of other cards, whose names may be the same. */
  private foreign?: readonly number[];

  constructor(private readonly host: LocalHost) {}

  /** May be called again, for the threads that a card has after a reset. */
  async charge(device: string): Promise<void> {
    this.foreign ??= this.begin(device);
    const { host, foreign } = this;
    const threads = threadsNamed(prefixOf(device)).filter((thread) => !foreign.includes(thread));
    const known = host.kernelThreadsOf("receiver");
    for (const thread of known) if (!threads.includes(thread)) host.discharge(thread);
    if (threads.length === 0) {
      change(`/sys/class/net/${device}/threaded`, "0");
      throw new Error(`the receive threads of ${device} cannot be found`);
    }
    for (const thread of threads.filter((each) => !known.includes(each))) {
      keepUndo({ argv: ["taskset", "--cpu-list", "--pid", allowedCpus([thread]).join(), String(thread)] });
      keepUndo({ argv: ["renice", "--priority", String(getPriority(thread)), "--pid", String(thread)] });
      await pinProcess(thread, host.cores.receiver);
      setPriority(thread, -20);
      host.charge("receiver", thread);
    }
  }

  private begin(device: string): number[] {
    const path = `/sys/class/net/${device}/threaded`;
    if (readFileSync(path, "utf8").trim() !== "0") throw new Error("its threads are the administrator's");
    const before = threadsNamed(prefixOf(device));
    change(path, "1");
    const hasNew = threadsNamed(prefixOf(device)).some((thread) => !before.includes(thread));
    const hasNamesake = readdirSync("/sys/class/net").some(
      (other) => other !== device && prefixOf(other) === prefixOf(device),
    );
    // Older kernels keep the threads of an earlier run, and take them up again.
    return hasNew || hasNamesake ? before : [];
  }
}
