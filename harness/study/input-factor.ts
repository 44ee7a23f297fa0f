import type { Factor } from "./factor.js";

export interface InputDeclaration
  extends Pick<Factor<string>, "name" | "help" | "defaults" | "only" | "axis"> {
  /** What messages call such a file: "manifest". */
  readonly noun: string;
  /** Built-in levels, each with its label. They are read in any letter case, and tried before paths. */
  readonly words?: Readonly<Record<string, string>>;
  /** Throws an `InputError` for a bad file. What it returns joins the hash. */
  inspect?(path: string, shownAs: string): string | undefined;
}

export function inputFactor({ noun, words, inspect, ...declared }: InputDeclaration): Factor<string> {
  return { ...declared, parse: (text) => text, canonical: (level) => level, label: inputNameOf };
}

export function inputPathOf(_level: string): string | undefined {
  return undefined;
}

export function inputNameOf(level: string): string {
  return level;
}
