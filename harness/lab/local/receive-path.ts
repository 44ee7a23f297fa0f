import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { setPriority } from "node:os";
import { outputOf, spawnLocal } from "../../process.js";
import { type CoreSplit, cpuMask } from "../cores.js";
import type { LocalHost } from "./local-host.js";
import { type Hosts, ROUTER_TO_RECEIVER } from "./wiring.js";

function setDevice(host: LocalHost, device: string, setting: string, value: string | number): void {
  writeFileSync(host.namespaces.procPath(`root/sys/class/net/${device}/${setting}`), String(value));
}

export function threadsNamed(prefix: string): number[] {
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

async function moveReceiveWork(receiver: LocalHost, device: string, cpus: readonly number[]): Promise<void> {
  // A thread of its own can be put on the receiver's core, and its time can be counted.
  setDevice(receiver, device, "threaded", 1);
  try {
    const [thread] = threadsNamed(`napi/${device}-`);
    if (thread === undefined) throw new Error("the NAPI thread cannot be seen");
    await outputOf("taskset", spawnLocal(["taskset", "--cpu-list", "--pid", cpus.join(","), String(thread)]));
    // A card's interrupt does not wait its turn behind the client.
    setPriority(thread, -20);
    receiver.charge("receiver", thread);
  } catch (error) {
    setDevice(receiver, device, "threaded", 0);
    throw error;
  }
}

/** Or the receiver would carry each of its ACKs all the way into the sender's stack. */
export function steerAcks(router: LocalHost, cpus: readonly number[]): void {
  setDevice(router, ROUTER_TO_RECEIVER.device, "queues/rx-0/rps_cpus", cpuMask(cpus));
}

/** Makes the receiver's device behave as a network card does. Gives a note on each part that was refused. */
export async function imitateCard(
  hosts: Hosts,
  device: string,
  cores: CoreSplit["cores"],
): Promise<string[]> {
  const parts: [apply: () => void | Promise<void>, otherwise: string][] = [
    [
      () => moveReceiveWork(hosts.receiver, device, cores.receiver),
      "The kernel's receive work runs on the sender's cores, so the receiver's CPU is understated and the sender's overstated.",
    ],
    [
      () => {
        // Stands for interrupt coalescing: 100 µs, twice.
        setDevice(hosts.receiver, device, "gro_flush_timeout", 100_000);
        setDevice(hosts.receiver, device, "napi_defer_hard_irqs", 2);
      },
      "There is no interrupt coalescing, so the receiver's kernel merges fewer packets than with a real card.",
    ],
    [
      () => steerAcks(hosts.router, cores.link),
      "The receiver pays for its ACKs' whole way back to the server.",
    ],
  ];
  const notes: string[] = [];
  for (const [apply, otherwise] of parts) {
    try {
      await apply();
    } catch {
      notes.push(otherwise);
    }
  }
  return notes;
}
