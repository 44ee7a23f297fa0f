import type { Duplex } from "node:stream";
import type { Process } from "../process.js";
import type { HeldFile } from "../results/evidence.js";
import type { Entry } from "../toolbox/container.js";

/** Decides a process's cores, and who pays for its CPU time. */
export type Account = "receiver" | "sender" | "link" | "harness";

/** A folder in RAM that all of a host's programs see. It is emptied after every trial. */
export const SCRATCH = "/scratch";

export interface Command extends Entry {
  /** For logs and errors: "curl". */
  readonly name: string;
  readonly account: Account;
  /** Read-only, by where the program sees them. Each comes from `SCRATCH` or from quicgap's own machine. */
  readonly mounts?: Readonly<Record<string, string>>;
  /** `settle` does not wait for it, since it is never quite idle. */
  readonly isBackground?: boolean;
  /** How many pipes it gets from descriptor 3 on. */
  readonly pipes?: number;
}

/** The counters of one process. Times are coarse, in the kernel's 10 ms ticks. */
export interface ProcessCounters {
  readonly pid: number;
  readonly name: string;
  readonly command: string;
  /** A container is what a program was started through; kernel threads work for it. */
  readonly kind: "program" | "container" | "kernel";
  readonly userMs: number;
  readonly kernelMs: number;
  /** Of the children that have ended. */
  readonly childUserMs: number;
  readonly childKernelMs: number;
  readonly peakMemoryBytes: number | null;
  readonly diskReadBytes: number | null;
  /** Context switches by thread id. */
  readonly switches: Readonly<Record<string, number>>;
  /** Too many to be saved. */
  readonly threads?: readonly (readonly [name: string, cpuNs: number])[];
}

/** An account's processes over a window. Times are milliseconds since 1970 on the host's own clock. */
export interface CpuRecording {
  readonly before: readonly ProcessCounters[];
  readonly after: readonly ProcessCounters[];
  /** The first and the last are the window's ends. */
  readonly samples: readonly { readonly timeMs: number; readonly cpuNs: Readonly<Record<string, number>> }[];
}

export interface CpuRecorder {
  open(): Promise<void>;
  close(): Promise<CpuRecording>;
}

/** One machine of the lab. Clients, servers and probes touch the system through this alone. */
export interface Host {
  start(command: Command): Process;
  /** Paths are under `SCRATCH`. Missing folders are made. */
  writeFile(path: string, text: string, mode?: number): Promise<void>;
  makeFolder(path: string): Promise<void>;
  /** Undefined if there is no such file. */
  readFile(path: string): Promise<string | undefined>;
  /** The files below a folder, by their paths from there. */
  listFolder(path: string): Promise<string[]>;
  /** In bytes. Undefined if there is no such file. */
  sizeOf(path: string): Promise<number | undefined>;
  /** For a file too large to read: it outlasts `reset`, until it is disposed of. */
  holdFile(path: string): Promise<HeldFile>;
  /** A file of the host's `/proc/net`. */
  readNetworkCounters(name: string): Promise<string>;
  /** A TCP connection to the host's own loopback address. */
  connect(port: number): Duplex;
  /** Waits until the account's processes have been idle for `quietMs`. False if they never were. */
  settle(account: Account, quietMs: number): Promise<boolean>;
  /** Covers the account's running processes and all that they start. */
  recordCpu(account: Account, intervalMs: number): CpuRecorder;
  /** Kills every process and empties `SCRATCH`. */
  reset(): Promise<void>;
}

export interface AdministeredHost extends Host {
  /** Runs one of the lab's own network tools to its end. */
  administer(argv: readonly string[], input?: string): Promise<string>;
}
