import type { Exchange, Program, TrialContext } from "./plugin.js";

export interface Served extends Exchange {
  /** The same text for exchanges on the same connection. */
  readonly connection: string;
}

export interface RunningServer {
  /** What its own log says so far. */
  served(): Promise<Served[]>;
}

export interface Server extends Program {
  /** Serves the files of `contentFolder` at each of the trial's origins. Resolves once it listens. */
  start(trial: TrialContext, contentFolder: string): Promise<RunningServer>;
}
