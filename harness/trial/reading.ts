import type { Signs } from "../bottleneck/signs.js";

/** In place of a value that could not be measured. */
export interface Absent {
  readonly absent: string;
}

/** What some evidence says. */
export interface Reading {
  /** By metric name. */
  readonly values: Readonly<Record<string, number | Absent>>;
  readonly warnings?: readonly string[];
  /** Its part of what the verdict on the bottleneck looks at. */
  readonly signs?: Partial<Signs>;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

export function megabitsPerSecond(bytes: number, durationMs: number): number {
  return (bytes * 8) / (durationMs * 1000);
}
