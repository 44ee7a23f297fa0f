import type { CpuRecording, ProcessCounters } from "../lab/host.js";

/** Browsers' command lines run to kilobytes, and `commands.jsonl` has the one that matters. */
const KEPT_COMMAND_CHARACTERS = 140;

function numbering(): (id: number | string) => number {
  const numbers = new Map<string, number>();
  return (id) => {
    if (!numbers.has(String(id))) numbers.set(String(id), numbers.size);
    return numbers.get(String(id)) ?? 0;
  };
}

/**
 * Numbers processes and threads from 0, in place of ids that mean nothing after the trial. JavaScript reads
 * an object with large numbers for keys several times slower, which tells in a run of thousands of trials.
 */
export function compacted(recording: CpuRecording): CpuRecording {
  const [processNumber, threadNumber] = [numbering(), numbering()];
  const renumbered = (
    values: Readonly<Record<string, number>>,
    number: (id: string) => number,
  ): Record<string, number> =>
    Object.fromEntries(Object.entries(values).map(([id, value]) => [number(id), value]));
  const compact = ({ threads: _, ...process }: ProcessCounters): ProcessCounters => ({
    ...process,
    pid: processNumber(process.pid),
    command: process.command.slice(0, KEPT_COMMAND_CHARACTERS),
    switches: renumbered(process.switches, threadNumber),
  });
  return {
    before: recording.before.map(compact),
    after: recording.after.map(compact),
    samples: recording.samples.map(({ timeMs, cpuNs }) => ({
      timeMs,
      cpuNs: renumbered(cpuNs, processNumber),
    })),
  };
}
