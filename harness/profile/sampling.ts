import { createInterface } from "node:readline";
import { describeExit } from "../process.js";
import { CONTROL_FLAGS, command, type Starter, startPerf } from "./perf-process.js";

/** Debian builds without frame pointers, so each sample takes this much of the stack along, to be unwound. */
const STACK_BYTES = 8192;
const MOST_RECORDED_BYTES = 1e9;

export interface Sampler {
  open(): Promise<void>;
  close(): Promise<void>;
  /** Hands over the lines of `perf script`. The processes must still run, or their symbols cannot be found. */
  unwind(pids: readonly number[], onLine: (line: string) => void): Promise<void>;
}

/**
 * Samples every CPU: a timer for each thread would be set anew at every context switch. The recording has other
 * programs' stacks too, so it stays in memory.
 */
export async function startSampler(trial: Starter, periodNs: number): Promise<Sampler> {
  const perf = startPerf(trial, "perf-record", [
    ...["record", ...CONTROL_FLAGS, "--all-cpus", "-e", "cpu-clock:I", "--count", String(periodNs)],
    ...["--call-graph", `dwarf,${STACK_BYTES}`, "--mmap-pages", "4M", "--no-bpf-event", "--output", "-"],
  ]);
  const chunks: Buffer[] = [];
  let recordedBytes = 0;
  perf.stdout.on("data", (chunk: Buffer) => {
    recordedBytes += chunk.length;
    if (recordedBytes <= MOST_RECORDED_BYTES) chunks.push(chunk);
  });
  await command(perf, "ping");
  return {
    open: () => command(perf, "enable"),
    close: () => command(perf, "disable"),
    async unwind(pids, onLine) {
      perf.stdin.write("stop\n");
      const recorded = await perf.exited;
      if (recorded !== 0) throw new Error(describeExit("perf", recorded, perf.log()));
      if (recordedBytes > MOST_RECORDED_BYTES)
        throw new Error("its samples outgrew 1 GB; try a shorter trial");
      const script = startPerf(trial, "perf-script", [
        ...["script", "--input", "-", "--pid", pids.join(), "--no-inline", "--fields", "comm,pid,ip,sym,dso"],
      ]);
      createInterface({ input: script.stdout }).on("line", onLine);
      for (const chunk of chunks.splice(0)) script.stdin.write(chunk);
      script.stdin.end();
      const status = await script.exited;
      if (status !== 0) throw new Error(describeExit("perf", status, script.log()));
    },
  };
}
