/** A stretch of time in which a link does not change. */
export interface Period {
  readonly durationS: number;
  /** Towards the receiver. 0 is an outage. */
  readonly rateMbps: number;
  /** In every period of a trace or in none. */
  readonly rttMs?: number;
  /** In every period of a trace or in none. */
  readonly uplinkMbps?: number;
}

/** A link over time, whatever format it came from. It has a period, and not all its rates are 0. */
export interface Trace {
  /** The name that `--trace-format` takes. */
  readonly format: string;
  /** How the file was understood, as a phrase for the user: its columns, their units, what a row covers. */
  readonly reading: string;
  readonly periods: readonly Period[];
}

/** What the user said about a file, where its content does not settle it. */
export interface ReadOptions {
  /** `--trace-format`. */
  readonly format?: string;
  /** `--trace-unit`. */
  readonly unit?: string;
}
