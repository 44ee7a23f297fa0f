import { readdirSync, readFileSync } from "node:fs";
import type { MachineLoad } from "../lab.js";

/** The unit of times in `/proc`, on every Linux. */
const TICK_MS = 10;
const KERNEL_THREAD_FLAG = 0x200000;

interface Listed {
  readonly name: string;
  readonly parent: string;
  readonly isKernel: boolean;
  readonly cpuMs: number;
}

/** From `/proc/stat`. Time that waits for a disk is idle too. */
export function parseCores(text: string): MachineLoad["cores"] {
  const lines = [...text.matchAll(/^cpu(\d+) (.*)$/gm)].map(([, cpu = "", times = ""]) => {
    const [, , , idle = 0, waiting = 0, , , stolen = 0] = times.trim().split(/\s+/).map(Number);
    return [cpu, { idleMs: (idle + waiting) * TICK_MS, stolenMs: stolen * TICK_MS }] as const;
  });
  return Object.fromEntries(lines);
}

/** From `/proc/PID/stat`, whose name may itself hold spaces and brackets. */
export function parseProcess(text: string): Listed {
  const end = text.lastIndexOf(")");
  const fields = text.slice(end + 2).split(" ");
  return {
    name: text.slice(text.indexOf("(") + 1, end),
    parent: fields[1] ?? "0",
    isKernel: (Number(fields[6]) & KERNEL_THREAD_FLAG) !== 0,
    // With the children that it has waited for, or a build of many short processes would go unseen.
    cpuMs: fields.slice(11, 15).reduce((ticks, field) => ticks + Number(field), 0) * TICK_MS,
  };
}

function listProcesses(): Map<string, Listed> {
  const processes = new Map<string, Listed>();
  for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    try {
      processes.set(pid, parseProcess(readFileSync(`/proc/${pid}/stat`, "latin1")));
    } catch {
      // It ended while the list was read.
    }
  }
  return processes;
}

/** `ownPids` are the lab's other parts on this machine, with all that they have started. */
export function readMachineLoad(ownPids: readonly number[] = []): MachineLoad {
  const cores = parseCores(readFileSync("/proc/stat", "latin1"));
  const timeMs = performance.now();
  const processes = listProcesses();
  const isOwn = (pid: string): boolean =>
    [process.pid, ...ownPids].includes(Number(pid)) ||
    (processes.has(pid) && isOwn(processes.get(pid)?.parent ?? ""));
  const strangers = [...processes]
    .filter(([pid, { isKernel }]) => !isKernel && !isOwn(pid))
    .map(([pid, { name, parent, cpuMs }]) => [pid, { name, parent, cpuMs }] as const);
  return { timeMs, cores, strangers: Object.fromEntries(strangers) };
}
