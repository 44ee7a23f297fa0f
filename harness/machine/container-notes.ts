import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { findCpuController } from "../lab/cgroups.js";
import { isInImage } from "../toolbox/image-layers.js";

/** The kernel gives its first namespaces these numbers. */
const MACHINES_OWN = { pid: "pid:[4026531836]", user: "user:[4026531837]" } as const;

/** What a container's engine has been told to do to it. */
export interface Confinement {
  readonly hasOwnPids: boolean;
  readonly isRootless: boolean;
  readonly lacksRealTime: boolean;
  readonly quotaCores: number | undefined;
}

function textOf(path: string): string {
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}

/** The least quota of a process's cgroup and those above it. `cgroups` is the text of `/proc/self/cgroup`. */
export function quotaCores(cgroups: string, controller = findCpuController()): number | undefined {
  if (controller === undefined) return undefined;
  const line = controller.version === 2 ? /^0::(.*)$/m : /^\d+:(?:[^:]*,)?cpu(?:,[^:]*)?:(.*)$/m;
  const names = (line.exec(cgroups)?.[1] ?? "").split("/");
  const files = controller.version === 2 ? ["cpu.max"] : ["cpu.cfs_quota_us", "cpu.cfs_period_us"];
  const quotas = names.flatMap((_, index) => {
    const folder = join(controller.root, ...names.slice(0, index + 1));
    const words = files.flatMap((name) => textOf(join(folder, name)).trim().split(" "));
    const [quotaUs = 0, periodUs = 0] = words.map(Number);
    return quotaUs > 0 && periodUs > 0 ? [quotaUs / periodUs] : [];
  });
  return quotas.length > 0 ? Math.min(...quotas) : undefined;
}

export function notesOn({ hasOwnPids, isRootless, lacksRealTime, quotaCores }: Confinement): string[] {
  return [
    isRootless && "It ran in a rootless container, and the receiver's network card needs the machine's root.",
    hasOwnPids &&
      "It ran in a container without --pid=host, which hides the kernel's threads and the machine's other work.",
    lacksRealTime &&
      "The container refuses real-time priority to the link emulator, so delays are less exact on a busy core.",
    quotaCores !== undefined &&
      `The container has a CPU quota of ${Number(quotaCores.toFixed(2))} cores, which can stall the whole lab; --cpuset-cpus does not.`,
  ].filter((note) => note !== false);
}

/** What quicgap's container image, as it was started, takes from the lab's fidelity. */
export function containerNotes(): string[] {
  if (!isInImage()) return [];
  const hasOwn = (kind: "pid" | "user"): boolean =>
    readlinkSync(`/proc/self/ns/${kind}`) !== MACHINES_OWN[kind];
  return notesOn({
    hasOwnPids: hasOwn("pid"),
    isRootless: hasOwn("user"),
    lacksRealTime: spawnSync("chrt", ["--fifo", "1", "true"]).status !== 0,
    quotaCores: quotaCores(textOf("/proc/self/cgroup")),
  });
}
