import type { Cell, Levels } from "./factor.js";

/** Two cells that differ in the compared factor alone. */
export interface Pair {
  /** The levels that both have in common, and those that apply to one side only. */
  readonly factors: Levels;
  readonly baseline: Cell;
  readonly candidate: Cell;
}

export interface UnsupportedCell {
  readonly factors: Levels;
  readonly reason: string;
}

/** A study spelled out. */
export interface Plan {
  readonly compare: string;
  /** The cells that can be run. */
  readonly cells: readonly Cell[];
  readonly pairs: readonly Pair[];
  readonly unsupported: readonly UnsupportedCell[];
}

export interface PlannedTrial {
  readonly id: string;
  readonly cell: Cell;
  /** Counts from 1. */
  readonly round: number;
  /** Only "measure" enters comparisons. */
  readonly purpose: string;
}

/** The same text for the same levels, in whatever order they were written. */
export function cellKey(factors: Levels): string {
  return JSON.stringify(Object.entries(factors).sort(([a], [b]) => (a < b ? -1 : 1)));
}
