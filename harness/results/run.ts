import type { Share } from "../shards/shard.js";
import type { Levels } from "../study/factor.js";
import type { Study } from "../study/study.js";
import type { TraceRecord } from "../traces/record.js";
import type { Trial } from "./trial.js";

export const FORMAT_VERSION = 1;

/** A real host's network card, as it was found. */
export interface Card {
  readonly device: string;
  readonly driver?: string;
  readonly speedMbps?: number;
  readonly mtu: number;
  /** By ethtool's long names. */
  readonly offloads: Readonly<Record<string, boolean>>;
}

/** The machine and the programs that a run was measured with. It holds no path and no host name. */
export interface Environment {
  readonly cpu: string;
  readonly kernel: string;
  readonly memoryBytes: number;
  /** The CPUs that each account may use. */
  readonly cores: Readonly<Record<string, readonly number[]>>;
  /** By program, as each states it: `{ curl: "8.23.0 (ngtcp2 1.22.1, ...)" }`. */
  readonly versions: Readonly<Record<string, string>>;
  readonly fidelity: "full" | "reduced";
  /** What was not possible, where fidelity is reduced. */
  readonly fidelityNotes: readonly string[];
  /** By end, where those are real hosts. The CPU, kernel and memory above are then the receiver's. */
  readonly hosts?: Readonly<
    Record<string, Pick<Environment, "cpu" | "kernel" | "memoryBytes"> & { readonly card: Card }>
  >;
  /** Of the idle network between real hosts. */
  readonly pathRttMs?: number;
}

/** A default that `--tuning fair` changed. */
export interface TuningChange {
  /** The file or place that it belongs in: "nginx.conf", "sysctl (receiver)". */
  readonly where: string;
  /** As configuration to paste: "quic_gso on;". */
  readonly line: string;
  /** What it is otherwise: "off". */
  readonly stock: string;
  readonly why: string;
}

/** What the report has to say about how something was set up for a cell. */
export interface Disclosure {
  readonly changes?: readonly TuningChange[];
  readonly notes?: readonly string[];
  readonly unequal?: readonly string[];
  readonly standIns?: readonly string[];
}

/** How the lab was set up for the study's cells. */
export interface Setup {
  /** Changed defaults, with the links (or other levels) that they were sized for: "1 Gbit/s". */
  readonly tuning: readonly { readonly appliesTo: string; readonly changes: readonly TuningChange[] }[];
  /** Sentences on the link and on how each program was run. */
  readonly notes: readonly string[];
  /** Sentences on what could not be made equal between the protocols. */
  readonly unequal: readonly string[];
  /** Sentences on what stood in for the real thing. Reports give them beside the finding. */
  readonly standIns?: readonly string[];
}

/** A file that the run links to, since it may be too large to copy. */
export interface InputRecord {
  readonly factor: string;
  /** Of the link, within the run's folder. It is also the factor's level. */
  readonly path: string;
  readonly sha256: string;
}

/** The flags that say where a run's lab is, by name: `{ sender: "ssh://a", shape: "eth1" }`. */
export type Ends = Readonly<Record<string, string>>;

/** A machine that a shard ran on. */
export interface MachineRecord {
  /** What its trials have as their `machine`. */
  readonly id: string;
  readonly host: string;
  readonly environment: Environment;
  readonly ends?: Ends;
}

/** `run.json`. */
export interface RunHeader {
  readonly formatVersion: number;
  /** ISO 8601. */
  readonly startedAt: string;
  readonly study: Study;
  readonly seed: number;
  readonly environment: Environment;
  readonly setup: Setup;
  /** Absent for the lab on one machine. */
  readonly ends?: Ends;
  /** Absent where no link is a trace. */
  readonly traces?: readonly TraceRecord[];
  /** Absent where no level is such a file. */
  readonly inputs?: readonly InputRecord[];
  /** The cells that could not be run. Absent in the earliest runs. */
  readonly unsupported?: readonly { readonly settings: Levels; readonly reason: string }[];
  /** Present in a shard. */
  readonly share?: Share;
  /** Present in a merged run: the shards that went into it. */
  readonly merged?: readonly Share[];
  /** Present in both. */
  readonly machines?: readonly MachineRecord[];
}

export interface Run {
  readonly header: RunHeader;
  /** In the order in which they ran. */
  readonly trials: readonly Trial[];
}
