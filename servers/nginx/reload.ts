import type { Process } from "../../harness/process.js";
import { within } from "../../harness/waiting.js";

const LIMIT_MS = 30_000;

/** Nothing outside a container can name its processes. A background job's own stdin is /dev/null. */
const RELAY = 'exec 3<&0; while read -r line <&3; do kill -HUP $$; done & exec "$@" 3<&-';

/** The same command, which gets a SIGHUP for each line on its stdin. */
export function reloadable(argv: readonly string[]): string[] {
  return ["sh", "-c", RELAY, "sh", ...argv];
}

async function oldWorkerGone(nextLogLine: () => Promise<string>): Promise<void> {
  // The master starts the new worker before it tells the old one to go.
  for (;;) {
    const line = await nextLogLine();
    if (/\[notice\] \S+ worker process \d+ exited with code 0$/.test(line)) return;
    if (/^\S+ \S+ \[emerg\]|\[alert\] \S+ worker process \d+ exited/.test(line))
      throw new Error(`nginx could not close its connections: ${line}`);
  }
}

/** Until the old worker has gone it shares the UDP sockets, and would refuse new QUIC connections. */
export function reload(started: Process, nextLogLine: () => Promise<string>): Promise<void> {
  started.stdin.write("\n");
  return within(oldWorkerGone(nextLogLine), LIMIT_MS, "nginx did not close its connections in time");
}
