import { existsSync, readFileSync } from "node:fs";
import type { Account } from "./host.js";

const EFFICIENCY_CORES = "/sys/devices/cpu_atom/cpus";

/** "0-2,5" gives 0, 1, 2 and 5. */
export function parseCpuList(text: string): number[] {
  return text
    .trim()
    .split(",")
    .flatMap((range) => {
      const [first = 0, last = first] = range.split("-").map(Number);
      return Array.from({ length: last - first + 1 }, (_, index) => first + index);
    });
}

/** The form that sysfs takes: hexadecimal, in groups of 32 CPUs. */
export function cpuMask(cpus: readonly number[]): string {
  const mask = cpus.reduce((bits, cpu) => bits | (1n << BigInt(cpu)), 0n);
  return mask.toString(16).replace(/\B(?=(.{8})+$)/g, ",");
}

let coresAtStart: number[][] | undefined;

/** The CPUs that this process may use, grouped by physical core. An open lab's pinning does not change them. */
export function usableCores(): number[][] {
  coresAtStart ??= readUsableCores();
  return coresAtStart;
}

function readUsableCores(): number[][] {
  const status = readFileSync("/proc/self/status", "utf8");
  const allowed = parseCpuList(/^Cpus_allowed_list:(.*)$/m.exec(status)?.[1] ?? "0");
  const siblings = allowed.map((cpu) => {
    const path = `/sys/devices/system/cpu/cpu${cpu}/topology/thread_siblings_list`;
    const threads = existsSync(path) ? parseCpuList(readFileSync(path, "utf8")) : [cpu];
    return threads.filter((thread) => allowed.includes(thread));
  });
  const cores = siblings.filter((threads, index) => threads[0] === allowed[index]);
  // A hybrid CPU numbers its slow cores last, and the receiver takes the last ones.
  const slow = existsSync(EFFICIENCY_CORES) ? parseCpuList(readFileSync(EFFICIENCY_CORES, "utf8")) : [];
  const isSlow = (threads: readonly number[]): number => Number(threads.some((cpu) => slow.includes(cpu)));
  return cores.sort((a, b) => isSlow(b) - isSlow(a));
}

export interface CoreSplit {
  readonly cores: Readonly<Record<Account, readonly number[]>>;
  readonly fidelityNotes: readonly string[];
}

/** What is shared out: whole cores, or the threads of the only one. */
export function unitsOf(physical: readonly (readonly number[])[]): readonly (readonly number[])[] {
  return physical.length > 1 ? physical : physical.flat().map((cpu) => [cpu]);
}

/** The receiver gets the last half of the physical cores, four at most, and everything else the rest. */
export function splitCores(physical: readonly (readonly number[])[]): CoreSplit {
  const units = unitsOf(physical);
  const receiverCount = Math.min(4, Math.floor(units.length / 2));
  const others = units.slice(0, units.length - receiverCount).flat();
  const receiver = receiverCount > 0 ? units.slice(-receiverCount).flat() : others;
  return {
    cores: { receiver, sender: others, link: others, harness: others },
    fidelityNotes:
      physical.length > 1 ? [] : ["The receiver shares its one physical core with the sender and the link."],
  };
}
