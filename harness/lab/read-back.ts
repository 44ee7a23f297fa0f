import { type Evidence, evidenceFile } from "../results/evidence.js";
import type { Effect } from "../study/factor.js";
import type { End } from "./cpu-limit.js";

export interface QuotaReading {
  /** Null where there is no quota. */
  readonly quotaUs: number | null;
  readonly periodUs: number;
  /** These three are counted from when the quota was imposed. */
  readonly periods: number;
  readonly throttledPeriods: number;
  readonly throttledMs: number;
  /** How many of the end's processes and kernel threads it holds, and how many it misses. */
  readonly inside: number;
  readonly outside: number;
}

export interface ClockReading {
  readonly leastMhz: number;
  readonly mostMhz: number;
}

export interface SocketReading {
  readonly receiveBytes: number;
  readonly sendBytes: number;
  /** Of TCP alone. */
  readonly congestionControl?: string;
}

/** What the kernel says of one end at the last byte. Each part is there only if a factor asked for it. */
export interface EndReading {
  readonly quota?: QuotaReading;
  readonly clocks?: readonly ClockReading[];
  /** All that its processes and kernel threads may run on. */
  readonly cpus?: readonly number[];
  /** By ethtool's long names. */
  readonly features?: Readonly<Record<string, boolean>>;
  /** Those that a real card does not have. */
  readonly lacking?: readonly string[];
  readonly groMaxBytes?: number;
  /** The cell's protocol's, across the link. */
  readonly sockets?: readonly SocketReading[];
  /** What the client's UDP sockets were granted when they were made. */
  readonly udpGrantedBytes?: readonly number[];
  /** `tcp_rmem`'s largest at the receiver, `tcp_wmem`'s at the sender. */
  readonly tcpMostBytes?: number;
  readonly routeCongestionControl?: string;
}

export type ReadBack = Readonly<Record<End, EndReading>>;

export const readBackFile = evidenceFile<ReadBack>("kernel.json");

/** `judge` gives undefined where its part is missing, and then nothing shows the effect. */
export function judgeReadBack(evidence: Evidence, judge: (saved: ReadBack) => Effect | undefined): Effect {
  const saved = readBackFile.read(evidence);
  return (saved && judge(saved)) ?? { holds: false, seen: "it could not be read back from the kernel" };
}
