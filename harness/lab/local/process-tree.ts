import { readdirSync, readFileSync } from "node:fs";
import { parseCpuList } from "../cores.js";

/** Empty for a process that has ended. */
function procText(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "latin1");
  } catch {
    return "";
  }
}

function childrenOf(pid: number): number[] {
  try {
    const lists = readdirSync(`/proc/${pid}/task`).map((thread) =>
      procText(`${pid}/task/${thread}/children`),
    );
    return (lists.join(" ").match(/\d+/g) ?? []).map(Number);
  } catch {
    return [];
  }
}

/** These processes and all that they have started, without those that have ended. */
export function livingTree(pids: readonly number[]): number[] {
  return pids
    .filter((pid) => /^State:\s+[^ZX\s]/m.test(procText(`${pid}/status`)))
    .flatMap((pid) => [pid, ...livingTree(childrenOf(pid))]);
}

/** Every CPU that one of them may run on. */
export function allowedCpus(pids: readonly number[]): number[] {
  const lists = pids.flatMap((pid) => /^Cpus_allowed_list:(.*)$/m.exec(procText(`${pid}/status`))?.[1] ?? []);
  return [...new Set(lists.flatMap(parseCpuList))].sort((a, b) => a - b);
}
