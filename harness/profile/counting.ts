import { lineReader } from "../process.js";
import { type Starter, startPerf } from "./perf-process.js";

/** Those that move packets or files, or wait for them. The last two exist on x86 alone. */
const NAMED_CALLS = [
  ...["recvfrom", "recvmsg", "recvmmsg", "sendto", "sendmsg", "sendmmsg"],
  ...["read", "write", "writev", "pread64", "pwrite64", "futex", "ppoll", "epoll_pwait"],
  ...(process.arch === "x64" ? ["poll", "epoll_wait"] : []),
];

/** It counts from its start. */
export interface Counter {
  stop(): void;
  /** `all`, and any parts by name. perf takes a while to let go of its tracepoints. */
  counts(): Promise<Record<string, number>>;
}

/** A line of `perf stat -x,`. An event of threads that never ran is "not counted". */
export function parseCount(line: string): number {
  const [text = ""] = line.split(",");
  if (text === "<not counted>") return 0;
  if (!/^\d+$/.test(text)) throw new Error(`perf stat printed "${line.trim()}"`);
  return Number(text);
}

async function startCounter(
  trial: Starter,
  target: readonly string[],
  events: readonly (readonly [label: string, flags: readonly string[]])[],
): Promise<Counter> {
  // perf counts while `cat` runs, whose echo shows that it has begun.
  const perf = startPerf(trial, "perf-stat", [
    ...["stat", "-x,", "--no-scale", "--log-fd", "1", ...target],
    ...[...events.flatMap(([, flags]) => flags), "--", "cat"],
  ]);
  const nextLine = lineReader("perf", perf);
  perf.stdin.write("\n");
  await nextLine();
  return {
    stop: () => void perf.stdin.end(),
    async counts() {
      const counts: Record<string, number> = {};
      for (const [label] of events) counts[label] = parseCount(await nextLine());
      return counts;
    },
  };
}

/** Of these processes, and of all the threads and processes that they start. */
export function countSystemCalls(trial: Starter, pids: readonly number[]): Promise<Counter> {
  return startCounter(
    trial,
    ["--pid", pids.join()],
    [
      ["all", ["-e", "raw_syscalls:sys_enter"]],
      ...NAMED_CALLS.map((call) => [call, ["-e", `syscalls:sys_enter_${call}`]] as const),
    ],
  );
}

/** By device, since the kernel may take a packet in on any CPU and in any process's time. */
export function countReceived(trial: Starter, device: string): Promise<Counter> {
  return startCounter(
    trial,
    ["--all-cpus"],
    [["all", ["-e", "net:netif_receive_skb", "--filter", `name == "${device}"`]]],
  );
}
