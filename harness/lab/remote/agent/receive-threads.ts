import { readdirSync, readFileSync } from "node:fs";
import { setPriority } from "node:os";
import { pinProcess } from "../../local/local-cpus.js";
import type { LocalHost } from "../../local/local-host.js";
import { change } from "./undo-log.js";

/** The kernel cuts a thread's name to this. */
const LONGEST_NAME = 15;

function threadsOf(device: string): number[] {
  const prefix = `napi/${device}-`.slice(0, LONGEST_NAME);
  const matches = (pid: string): boolean => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/comm`, "utf8").startsWith(prefix);
    } catch {
      // It ended while the list was read.
      return false;
    }
  };
  return readdirSync("/proc").filter(matches).map(Number);
}

/** As in the lab on one machine, the card's receive work gets threads, which run on the receiver's cores and account. */
export async function chargeReceiveWork(host: LocalHost, device: string): Promise<void> {
  const path = `/sys/class/net/${device}/threaded`;
  if (readFileSync(path, "utf8").trim() !== "0") throw new Error("its threads are the administrator's");
  const others = threadsOf(device);
  change(path, "1");
  const threads = threadsOf(device).filter((thread) => !others.includes(thread));
  if (threads.length === 0) throw new Error("no thread appeared");
  for (const thread of threads) {
    await pinProcess(thread, host.cores.receiver);
    setPriority(thread, -20);
    host.charge("receiver", thread);
  }
}
