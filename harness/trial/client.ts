import type { Page } from "puppeteer-core";
import type { Exchange, Program, TrialContext } from "./plugin.js";

/** An exchange on a connection of its own. Times are milliseconds since 1970 on the receiver's clock. */
export interface Flow extends Exchange {
  readonly connectStartMs: number;
  /** Absent where the client does not tell. */
  readonly connectEndMs?: number;
  readonly requestMs?: number;
  readonly firstByteMs?: number;
  readonly lastByteMs?: number;
}

/** Starts downloads that were made ready before, and gives the client's account of them. */
export type StartSaving = () => Promise<Flow[]>;

/** A workload asks for one of the optional capabilities, never for a name. */
export interface Client extends Program {
  /** Roughly, for estimates. */
  readonly startMs: number;
  /** How long it has to be idle before its start-up can be taken as over. */
  readonly quietMs: number;
  /** Matches the command line of the processes that do its network work, if that has processes of its own. */
  readonly networkProcess?: RegExp;
  /** Gets ready to save each URL into `folder`, over one cold connection each. */
  save?(trial: TrialContext, urls: readonly string[], folder: string): Promise<StartSaving>;
  /** A blank page in a fresh profile, which reaches the trial's origins over the trial's protocol. */
  openPage?(trial: TrialContext): Promise<Page>;
}
