import type { Protocol } from "../lab/protocol.js";
import type { Evidence } from "../results/evidence.js";
import type { Exchange, Program, TrialContext } from "./plugin.js";

export interface Served extends Exchange {
  /** The same text for exchanges on the same connection. */
  readonly connection: string;
  /** In a replay, when the request came, on the sender's clock. */
  readonly startMs?: number;
  /** Set where a replay had nothing for the request, as opposed to a recorded 404. */
  readonly isMissing?: boolean;
}

/** A response to replay, with the request that gets it. */
export interface Route {
  readonly method: string;
  /** As a browser asks for it, at one of the trial's origins. */
  readonly url: string;
  readonly status: number;
  /** Names are in lower case. Values may be any text. */
  readonly headers: readonly (readonly [name: string, value: string])[];
  /** The body as it goes on the wire, below the content folder. Absent if it is empty. */
  readonly path?: string;
}

/** Responses to serve in place of a folder's files. A URL that differs only in its query gets the nearest. */
export interface Replay {
  readonly routes: readonly Route[];
  /** Whether every response says in `Alt-Svc` that its origin speaks HTTP/3. */
  readonly advertisesHttp3: boolean;
  /** Whether `hangUp` will be called. */
  readonly isRevisited: boolean;
}

/** What a workload needs of the server. A server sizes its own limits so that none of these meets one. */
export interface Serving {
  /** The most that are open at once. */
  readonly connections?: number;
  /** The most requests under way on one connection. */
  readonly streams?: number;
  /** The most on one connection in all. */
  readonly requests?: number;
  /** Clients will resume TLS sessions, and with "early" send requests in 0-RTT. */
  readonly resumption?: "tickets" | "early";
  /**
   * The server runs at the receiver, and writes the body of each PUT below this folder as it arrives, in order and
   * into one file. It answers 201, and logs the bytes that it received as `bodyBytes`.
   */
  readonly uploadFolder?: string;
}

export interface RunningServer {
  /** What its own log says so far. Absent where it keeps none: then the wire is its witness. */
  served?(): Promise<Served[]>;
  /** Closes every connection properly and goes on serving. TLS sessions can still be resumed. For a replay. */
  hangUp?(): Promise<void>;
}

export interface Server extends Program {
  /** Set where what `start` gives has no `served`. */
  readonly keepsNoLog?: boolean;
  /** Whether `start` takes a replay. */
  readonly replays?: boolean;
  /** Whether origins with certificates of their own may share an address. */
  readonly tellsNamesApart?: boolean;
  /** Whether it heeds `Serving.uploadFolder`. */
  readonly takesUploads?: boolean;
  /** Whether it heeds `Serving.resumption` "early", over these protocols. */
  readonly earlyData?: readonly Protocol[];
  /** Serves the files of `contentFolder` at each of the trial's origins. Resolves once it listens. */
  start(trial: TrialContext, contentFolder: string, replay?: Replay): Promise<RunningServer>;
}

/** A server keeps its log under this name in the trial's evidence, as a line of JSON for each exchange. */
export const SERVER_LOG = "access.log";

/** What factors' effects are judged on. */
export interface Logged {
  readonly bodyBytes: number;
  /** As OpenSSL names them: "TLSv1.3", "TLS_AES_128_GCM_SHA256". */
  readonly tls?: string;
  readonly cipher?: string;
  /** The client's ciphers in its own order, between colons. Only in cells that have the factor `aes`. */
  readonly offered?: string;
  /** From the request until the last byte was handed on. */
  readonly tookS?: number;
  /** The process that served it. Only in cells that set how many there are. */
  readonly worker?: number;
}

export function loggedIn(evidence: Evidence): Logged[] {
  // The last piece is empty, or a line that was still being written.
  const lines = (evidence.text(SERVER_LOG) ?? "").split("\n").slice(0, -1);
  return lines.map((line) => JSON.parse(line) as Logged);
}
