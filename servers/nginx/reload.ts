import type { Process } from "../../harness/process.js";
import { within } from "../../harness/waiting.js";

const LIMIT_MS = 30_000;

/** Nothing outside a container can name its processes. A background job's own stdin is /dev/null. */
const RELAY = 'exec 3<&0; while read -r line <&3; do kill -HUP $$; done & exec "$@" 3<&-';

/** The same command, which gets a SIGHUP for each line on its stdin. */
export function reloadable(argv: readonly string[]): string[] {
  return ["sh", "-c", RELAY, "sh", ...argv];
}

async function oldWorkersGone(nextLogLine: () => Promise<string>, count: number): Promise<void> {
  // The master starts the new workers before it tells the old ones to go.
  for (let left = count; left > 0; ) {
    const line = await nextLogLine();
    if (/\[notice\] \S+ worker process \d+ exited with code 0$/.test(line)) left--;
    if (/^\S+ \S+ \[emerg\]|\[alert\] \S+ worker process \d+ exited/.test(line))
      throw new Error(`nginx could not close its connections: ${line}`);
  }
}

/** Until the old workers have gone they share the UDP sockets, and would refuse new QUIC connections. */
export function reload(started: Process, nextLogLine: () => Promise<string>, workerCount = 1): Promise<void> {
  started.stdin.write("\n");
  return within(
    oldWorkersGone(nextLogLine, workerCount),
    LIMIT_MS,
    "nginx did not close its connections in time",
  );
}
