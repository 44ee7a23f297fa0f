import type { ReadOptions } from "./trace.js";

/** What `run.json` says of a trace: all that a report needs, so that the copy may be gone. */
export interface TraceRecord {
  /** What cells call its link: `factors.link`. */
  readonly link: string;
  /** Its file within a group: `factors.trace`. */
  readonly trace?: string;
  /** Of the copy, within the run's folder. */
  readonly path: string;
  readonly sha256: string;
  readonly synthetic: boolean;
  /** `--trace-format` and `--trace-unit`. A file that is read in several ways has a record for each. */
  readonly options: ReadOptions;
  readonly format: string;
  readonly reading: string;
  readonly durationS: number;
  /** Before `--trace-scale`. */
  readonly meanMbps: number;
}

/** The same text for a record and for the cells that replay it. */
export function recordKey({ link, path, options }: Pick<TraceRecord, "link" | "path" | "options">): string {
  return JSON.stringify([link, path, options.format, options.unit]);
}

/** "walk.csv", "5g-walking/5g-walking-1.csv (synthetic)". */
export function recordLabel({ link, trace, synthetic }: TraceRecord): string {
  return `${link}${trace === undefined ? "" : `/${trace}`}${synthetic ? " (synthetic)" : ""}`;
}
