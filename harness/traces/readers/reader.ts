import type { TraceText } from "../file-text.js";
import type { RateUnit } from "../formats.js";
import type { Layout } from "../table/layout.js";
import type { Trace } from "../trace.js";

export interface Source extends TraceText {
  /** The parsed text, if it is JSON. */
  readonly json?: unknown;
  /** Where its table is, if it has one. */
  readonly layout?: Layout;
}

/** What the user said about the file. */
export interface Stated {
  /** Whether `--trace-format` chose this reader. */
  readonly isFormat: boolean;
  readonly unit?: RateUnit;
}

export type Reading = Omit<Trace, "format">;

export interface Reader {
  recognises(source: Source): boolean;
  read(source: Source, stated: Stated): Reading;
}

/** A unit for `reading`, which says so when the flag set it. */
export function unitPhrase(unit: RateUnit, stated: Stated): string {
  return stated.unit === undefined ? unit.label : `${unit.label} (by --trace-unit)`;
}
