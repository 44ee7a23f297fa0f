import type { Rivals } from "../bottleneck/signs.js";
import type { Lab, NamedOrigins } from "../lab/lab.js";
import type { Progress } from "../progress.js";
import type { Evidence } from "../results/evidence.js";
import type { Disclosure } from "../results/run.js";
import type { Factor, FactorFamily, Levels } from "../study/factor.js";
import type { Distribution, Metric, Series } from "../study/metric.js";
import type { Across } from "../study/study.js";
import type { Layer } from "../toolbox/layer.js";
import type { Client, PageOptions } from "./client.js";
import type { Exchange, TrialContext } from "./plugin.js";
import type { Reading } from "./reading.js";
import type { Replay, RunningServer, Served, Server, Serving } from "./server.js";
import type { Waterfall } from "./waterfall.js";

export interface Wanted {
  readonly url: string;
  readonly bodyBytes: number;
  /** How often it is asked for, where the connections are counted. By default once. */
  readonly count?: number;
  /** By default 200. */
  readonly status?: number;
}

/** What a transfer has to have been, with the client's account of what it was. */
export interface Account {
  /** What both witnesses have to confirm. */
  readonly wanted: readonly Wanted[];
  /** How many connections it has to take. Absent where the client may connect, and ask, again. */
  readonly connectionCount?: number;
  /** Set where the workload stopped the transfer: the bytes that it had by then, of all that was wanted. */
  readonly cutOffAtBytes?: number;
  /** A protocol that the client may use instead, as long as the server agrees on each response. */
  readonly otherProtocol?: string;
  /** Absent where the client gives no account: then the workload has checked what it saved. */
  readonly exchanges?: readonly Exchange[];
  /** The part of the server's log that belongs to the transfer, where not all of it does. */
  readonly served?: readonly Served[];
}

/** A trial's traffic, ready to start. */
export interface Transfer {
  /** Traffic that comes before the measured one. */
  rehearse?(server: RunningServer): Promise<void>;
  /** Starts it, and resolves at its end. */
  run(): Promise<void>;
  /** A figure that grows while it makes progress. */
  progress(): Promise<number>;
  /** Saves its evidence. */
  finish(server: RunningServer): Promise<Account>;
}

/** What was moved and when: from the start of the first connection to the last byte, or to the end of playback. */
export interface Span {
  readonly bodyBytes: number;
  /** Since 1970, on the receiver's clock. */
  readonly startMs: number;
  readonly durationMs: number;
  /** Where flows competed with the measured ones. Their bytes are no part of `bodyBytes`. */
  readonly rivals?: Rivals;
}

export interface WorkloadReading extends Reading {
  readonly span: Span;
}

export interface Workload {
  readonly name: string;
  readonly help: string;
  readonly defaultClient: string;
  /** Set where its flows are TCP with no HTTP and no TLS. It compares paths, and has its own congestion control. */
  readonly isBareTcp?: boolean;
  readonly factors: readonly Factor[];
  /** These apply only where the client can open a page. */
  readonly browserFactors: readonly Factor[];
  /** Metrics of the probes that its tables show beside its own, in place of the usual ones. */
  readonly prominent?: readonly string[];
  readonly across?: Across;
  readonly families?: readonly FactorFamily[];
  /** The first is its headline. */
  readonly metrics: readonly Metric[];
  /** Its own account of a trial, which `read` needs. A bundle takes these files first. */
  readonly records?: readonly string[];
  /** Its other files that a bundle may hold: text, with no key, header or body. */
  readonly shareable?: readonly string[];
  unsupported(settings: Levels, client: Client, server: Server): string | undefined;
  /** What it needs of the server beyond a few downloads. */
  serving?(settings: Levels): Serving;
  /** Whether the client is the sender. By default, where the server takes uploads. */
  clientSends?(settings: Levels): boolean;
  /** What it will open its page with, for a browser that has to be started so beforehand. */
  pageOptions?(settings: Levels): PageOptions;
  /** The least time that its transfer can take. */
  estimateMs(settings: Levels): number;
  /** How many it needs, or which. */
  origins(settings: Levels, contentFolder: string): number | NamedOrigins;
  /** What the server is to answer, if not the files of the content. */
  replay?(settings: Levels, contentFolder: string, clientTimeMs?: number): Replay;
  /** Roughly what it saves of a trial, where that is more than a few kB. */
  evidenceBytes?(settings: Levels): number;
  /** What `makeContent` needs of the toolbox. */
  layers?(settings: Levels): readonly Layer[];
  /** The disk that `makeContent` needs. */
  contentBytes(cells: readonly Levels[]): number;
  /** Whether a real host at the receiver needs its copy of large content before the first trial. */
  receiverReadsContent?(settings: Levels, client: Client): boolean;
  makeContent(
    cells: readonly Levels[],
    folder: string,
    progress: Progress,
    signal: AbortSignal,
  ): Promise<void>;
  /** Looks around once the lab is open, before the run has a folder. It may throw an `InputError`. */
  survey?(cells: readonly Levels[], lab: Lab, progress: Progress, stop: AbortSignal): Promise<void>;
  /** What the user would rather hear before the run. */
  forewarnings?(cells: readonly Levels[]): string[];
  /** Of the programs that it brings itself, by the names under which the report lists them. */
  versions?(): Record<string, string>;
  disclose(settings: Levels, client: Client): Disclosure;
  /** Gets the trial's content into the sender's memory. A large file on a slow disk may take minutes. */
  loadContent(trial: TrialContext, contentFolder: string): Promise<void>;
  prepare(trial: TrialContext, client: Client, contentFolder: string, server: Server): Promise<Transfer>;
  /** Undefined where its evidence is missing. */
  read(evidence: Evidence): WorkloadReading | undefined;
  series(evidence: Evidence): Series[];
  distributions?(evidence: Evidence): Distribution[];
  /** Undefined where its evidence is missing. */
  waterfall?(evidence: Evidence): Waterfall | undefined;
}
