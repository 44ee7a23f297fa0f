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

export interface RunningServer {
  /** What its own log says so far. */
  served(): Promise<Served[]>;
  /** Closes every connection properly and goes on serving. TLS sessions can still be resumed. */
  hangUp(): Promise<void>;
}

export interface Server extends Program {
  /** Serves the files of `contentFolder` at each of the trial's origins. Resolves once it listens. */
  start(trial: TrialContext, contentFolder: string, replay?: Replay): Promise<RunningServer>;
}
