import type { CpuRecording, ProcessCounters } from "../lab/host.js";

export function counters(pid: number, more: Partial<ProcessCounters> = {}): ProcessCounters {
  return {
    pid,
    name: "program",
    command: "program",
    kind: "program",
    userMs: 0,
    kernelMs: 0,
    childUserMs: 0,
    childKernelMs: 0,
    peakMemoryBytes: null,
    diskReadBytes: null,
    switches: {},
    ...more,
  };
}

/** `cpuMsAt` has, for each sample's time, every living process's CPU time since it started. */
export function recording(
  cpuMsAt: Record<number, Record<number, number>>,
  before: ProcessCounters[] = [],
  after: ProcessCounters[] = before,
): CpuRecording {
  const samples = Object.entries(cpuMsAt).map(([timeMs, byPid]) => ({
    timeMs: Number(timeMs),
    cpuNs: Object.fromEntries(Object.entries(byPid).map(([pid, ms]) => [pid, ms * 1e6])),
  }));
  return { before, after, samples };
}
