import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  rmdirSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import type { End } from "./cpu-limit.js";
import type { QuotaReading } from "./read-back.js";

/** The kernel takes no smaller quota. */
const LEAST_QUOTA_US = 1000;
/** An end that has used up its quota stands still until the next period, which a slow core never does. */
const LEAST_PERIOD_US = 4000;

/** The root of the hierarchy that has the CPU controller. */
export interface CpuController {
  readonly version: 1 | 2;
  readonly root: string;
}

function words(path: string): string[] {
  return existsSync(path) ? readFileSync(path, "utf8").trim().split(/\s+/) : [];
}

/** `mounts` is the text of `/proc/mounts`. */
export function findCpuController(mounts = readFileSync("/proc/mounts", "utf8")): CpuController | undefined {
  for (const line of mounts.split("\n")) {
    const [, root = "", type, options = ""] = line.split(" ");
    if (type === "cgroup" && options.split(",").includes("cpu")) return { version: 1, root };
    if (type === "cgroup2" && words(join(root, "cgroup.controllers")).includes("cpu"))
      return { version: 2, root };
  }
  return undefined;
}

export function whyNoQuota(controller: CpuController | undefined): string | undefined {
  if (controller === undefined) return "a CPU quota needs the cgroup controller cpu, which is not mounted";
  const { version, root } = controller;
  const delegated = join(root, "cgroup.subtree_control");
  if (version === 2 && !words(delegated).includes("cpu"))
    return `a CPU quota needs the cgroup controller cpu, which is off. To turn it on: echo +cpu > ${delegated}`;
  if (version === 1 && !existsSync(join(root, "cpu.cfs_quota_us")))
    return "a CPU quota needs a kernel with CONFIG_CFS_BANDWIDTH";
  try {
    accessSync(root, constants.W_OK);
    return undefined;
  } catch {
    return `a CPU quota needs to write to ${root}, which is read-only here`;
  }
}

/** `share` is in cores. */
export function quotaFor(share: number): { quotaUs: number; periodUs: number } {
  const periodUs = Math.max(LEAST_PERIOD_US, Math.ceil(LEAST_QUOTA_US / share));
  return { quotaUs: Math.round(share * periodUs), periodUs };
}

type Throttling = Pick<QuotaReading, "periods" | "throttledPeriods" | "throttledMs">;

/** One end's cgroup. Its name is fixed, since a machine has one lab at a time: so a killed run's can be found. */
export class Cgroup {
  private readonly folder: string;
  private atStart: Throttling = { periods: 0, throttledPeriods: 0, throttledMs: 0 };

  constructor(
    private readonly controller: CpuController,
    end: End,
  ) {
    this.folder = join(controller.root, `quicgap-${end}`);
  }

  /** A process joins by writing its id here. */
  get door(): string {
    return join(this.folder, "cgroup.procs");
  }

  /** With no quota yet. */
  create(): void {
    mkdirSync(this.folder, { recursive: true });
    this.lift();
  }

  admit(pid: number): void {
    writeFileSync(this.door, String(pid));
  }

  dismiss(pid: number): void {
    writeFileSync(join(this.controller.root, "cgroup.procs"), String(pid));
  }

  impose(share: number): void {
    const { quotaUs, periodUs } = quotaFor(share);
    this.atStart = this.throttling();
    if (this.controller.version === 2) {
      this.write("cpu.max", `${quotaUs} ${periodUs}`);
    } else {
      this.write("cpu.cfs_period_us", String(periodUs));
      this.write("cpu.cfs_quota_us", String(quotaUs));
    }
  }

  lift(): void {
    if (this.controller.version === 2) this.write("cpu.max", "max");
    else this.write("cpu.cfs_quota_us", "-1");
  }

  /** `pids` are those that should be inside. */
  read(pids: readonly number[]): QuotaReading {
    const files = this.controller.version === 2 ? ["cpu.max"] : ["cpu.cfs_quota_us", "cpu.cfs_period_us"];
    const [quotaUs = 0, periodUs = 0] = files.flatMap((name) => words(join(this.folder, name))).map(Number);
    const members = new Set(words(this.door).map(Number));
    const inside = pids.filter((pid) => members.has(pid)).length;
    const now = this.throttling();
    return {
      quotaUs: quotaUs > 0 ? quotaUs : null,
      periodUs,
      periods: now.periods - this.atStart.periods,
      throttledPeriods: now.throttledPeriods - this.atStart.throttledPeriods,
      throttledMs: Math.round(now.throttledMs - this.atStart.throttledMs),
      inside,
      outside: pids.length - inside,
    };
  }

  remove(): void {
    try {
      rmdirSync(this.folder);
    } catch {
      // It is not there, is root's, or still holds a dying process. It then limits nothing, and the next run tries again.
    }
  }

  private write(name: string, text: string): void {
    writeFileSync(join(this.folder, name), text);
  }

  private throttling(): Throttling {
    const stat = words(join(this.folder, "cpu.stat"));
    const count = (name: string): number => (stat.includes(name) ? Number(stat[stat.indexOf(name) + 1]) : 0);
    return {
      periods: count("nr_periods"),
      throttledPeriods: count("nr_throttled"),
      throttledMs:
        this.controller.version === 2 ? count("throttled_usec") / 1e3 : count("throttled_time") / 1e6,
    };
  }
}
