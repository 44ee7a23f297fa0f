import { readdirSync, readFileSync } from "node:fs";
import { parseCpuList } from "../harness/lab/cores.js";

export interface RunningProcess {
  readonly pid: number;
  readonly parent: number;
  readonly name: string;
  readonly command: string;
  /** Every CPU that any of its threads may use. */
  readonly cpus: readonly number[];
}

function describe(pid: number): RunningProcess[] {
  try {
    const status = readFileSync(`/proc/${pid}/status`, "utf8");
    const field = (text: string, key: string): string =>
      new RegExp(`^${key}:\\s*(.*)$`, "m").exec(text)?.[1] ?? "";
    if (field(status, "State").startsWith("Z")) return [];
    const threads = readdirSync(`/proc/${pid}/task`).map((id) =>
      readFileSync(`/proc/${pid}/task/${id}/status`, "utf8"),
    );
    return [
      {
        pid,
        parent: Number(field(status, "PPid")),
        name: field(status, "Name"),
        command: readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " "),
        cpus: [...new Set(threads.flatMap((thread) => parseCpuList(field(thread, "Cpus_allowed_list"))))],
      },
    ];
  } catch {
    // It ended while it was being read.
    return [];
  }
}

export function allProcesses(): RunningProcess[] {
  return readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? describe(Number(name)) : []));
}

/** The process itself, then all below it. */
export function processTree(root: number, all: readonly RunningProcess[] = allProcesses()): RunningProcess[] {
  const children = all.filter(({ parent }) => parent === root);
  return [...all.filter(({ pid }) => pid === root), ...children.flatMap(({ pid }) => processTree(pid, all))];
}

/** Those of a run's processes that may use one of `cpus`, apart from the client and its container. */
export function strangersOn(
  cpus: readonly number[],
  tree: readonly RunningProcess[],
  client: string,
): RunningProcess[] {
  const [root] = tree;
  const branches = tree.filter(({ parent }) => parent === root?.pid).map(({ pid }) => processTree(pid, tree));
  const others = branches.filter((branch) => !branch.some(({ name }) => name === client)).flat();
  return [...tree.slice(0, 1), ...others].filter((process) => process.cpus.some((cpu) => cpus.includes(cpu)));
}
