import type { Host } from "../lab/host.js";
import type { Lab, LiveLink, Origin } from "../lab/lab.js";
import type { Protocol } from "../lab/protocol.js";
import type { EvidenceBuffer } from "../results/evidence.js";
import type { Disclosure } from "../results/run.js";
import type { Factor, Levels } from "../study/factor.js";
import type { Layer } from "../toolbox/layer.js";
import type { OwnProcess } from "./own-process.js";

/** What a client, server, workload or probe is given for one trial. All that it starts ends with the trial. */
export interface TrialContext {
  readonly settings: Levels;
  /** "measure", or that of an extra trial. */
  readonly purpose: string;
  readonly lab: Lab;
  readonly link: LiveLink;
  readonly sender: Host;
  readonly receiver: Host;
  readonly origins: readonly Origin[];
  readonly evidence: EvidenceBuffer;
  /** The server's and the client's own. */
  readonly limits: Readonly<Record<"sender" | "receiver", Limits>>;
  /** How often to sample whatever is followed over time. */
  readonly sampleIntervalMs: number;
  /** Starts a program of the user's on quicgap's own machine, off the receiver's cores. */
  startOwn(name: string, argv: readonly string[], cwd: string): OwnProcess;
  /** Ends the trial as failed, from outside the chain of calls that runs it. */
  fail(reason: Error): void;
}

/** What a program's own settings hold one response to, over the cell's protocol. */
export interface Limits {
  /** The most that may be sent and not yet acknowledged, or not yet read. */
  readonly windowBytes?: number;
  readonly rateBps?: number;
}

/** A client or a server. */
export interface Program {
  /** Its level of the `client` or `server` factor. */
  readonly name: string;
  readonly help: string;
  /** Each is named `NAME.something`, and applies to the cells that have this program. */
  readonly factors: readonly Factor[];
  readonly protocols: readonly Protocol[];
  /** Its evidence that a bundle may hold, beside `NAME.log` and `NAME.conf`. */
  readonly shareable?: readonly string[];
  layer(settings: Levels): Layer;
  /** By the name under which the report lists it. */
  versions(settings: Levels, host: Host): Promise<Record<string, string>>;
  disclose(settings: Levels): Disclosure;
  limits?(settings: Levels): Limits;
}

/** One request and its response, as one witness saw them. */
export interface Exchange {
  readonly url: string;
  /** "h2", "h3". */
  readonly protocol: string;
  readonly status: number;
  readonly bodyBytes: number;
}
