import { outputOf } from "../process.js";
import { evidenceFile } from "../results/evidence.js";
import { baseLayer } from "../toolbox/layer.js";
import { mean } from "../trial/reading.js";
import { linkFile } from "./link.js";
import type { Probe } from "./probe.js";

/** Slow start alone waits for the window for a few round trips, which is no fault. */
const FEWEST_WAITED_ROUND_TRIPS = 20;
const USED_SHARE = 0.1;

interface Connection {
  /** How long the sender had data and the receiver's window had no room for it. */
  readonly waitedMs: number;
  readonly windowBytes: number;
  /** Both absent in the earliest runs. */
  readonly sentBytes?: number;
  readonly sendBufferBytes?: number;
}

export interface TcpWindowEvidence {
  readonly rttMs: number;
  readonly bdpBytes: number;
  readonly connections: readonly Connection[];
}

export const tcpWindowFile = evidenceFile<TcpWindowEvidence>("tcp.json");

/** From `ss --tcp --info --memory`, which leaves out a figure that is 0. */
export function parseConnections(output: string): Connection[] {
  return output
    .split("\n")
    .filter((line) => line.includes(" cwnd:"))
    .map((line) => ({
      waitedMs: Number(/ rwnd_limited:(\d+)ms/.exec(line)?.[1] ?? 0),
      windowBytes: Number(/ snd_wnd:(\d+)/.exec(line)?.[1] ?? 0),
      sentBytes: Number(/ bytes_sent:(\d+)/.exec(line)?.[1] ?? 0),
      sendBufferBytes: Number(/,tb(\d+)/.exec(line)?.[1] ?? 0),
    }));
}

export function isStuck({ rttMs, bdpBytes, connections }: TcpWindowEvidence, durationMs: number): boolean {
  const leastMs = Math.max(durationMs / 2, FEWEST_WAITED_ROUND_TRIPS * rttMs);
  // A window of 0 is a client that is too busy to read, which is a result.
  return connections.some(
    ({ waitedMs, windowBytes }) =>
      waitedMs > leastMs && windowBytes > 0 && windowBytes < bdpBytes / connections.length,
  );
}

/** Notices when TCP's receive autotuning has not grown the window to what a link with delay needs. */
export const tcpWindowProbe: Probe = {
  name: "TCP window",
  metrics: [],
  shareable: ["tcp.json"],
  watch: async (trial) => ({
    async open() {},
    async close() {
      const { longestRttMs: rttMs, meanBps } = trial.link.plan.link;
      if (rttMs === 0) return;
      const { realNetwork, rivalAddress } = trial.lab;
      const own = realNetwork
        ? `dst ${trial.lab.receiverAddress} and ( sport = :443 or dport = :443 )`.split(" ")
        : ["not", "dst", rivalAddress];
      const argv = ["ss", "--tcp", "--info", "--memory", "--numeric", "--no-header", ...own];
      const output = await outputOf(
        "ss",
        trial.sender.start({ name: "ss", account: "harness", layer: baseLayer, argv }),
      );
      tcpWindowFile.save(trial.evidence, {
        rttMs,
        bdpBytes: (meanBps * rttMs) / 8000,
        connections: parseConnections(output),
      });
    },
  }),
  read(evidence, span) {
    // Without delay nothing is saved, and so nothing is missing.
    if (linkFile.read(evidence)?.rttMs === 0) return undefined;
    const saved = tcpWindowFile.read(evidence);
    const warning =
      "TCP's receive window stayed smaller than the link needs, and set the pace. Compare with --tuning fair.";
    if (saved === undefined || saved.connections.length === 0) return undefined;
    // A browser may open a spare connection, and never use it.
    const mostBytes = Math.max(...saved.connections.map(({ sentBytes = 0 }) => sentBytes));
    const used = saved.connections.filter(({ sentBytes = 0 }) => sentBytes >= USED_SHARE * mostBytes);
    const tcp = {
      windowWaitMs: mean(used.map(({ waitedMs }) => waitedMs)),
      sendBufferBytes: mean(used.map(({ sendBufferBytes = 0 }) => sendBufferBytes)),
    };
    return { values: {}, warnings: isStuck(saved, span.durationMs) ? [warning] : [], signs: { tcp } };
  },
};
