import type { Bottleneck } from "../bottleneck/cause.js";
import type { Cure, Levels } from "../study/factor.js";
import type { Schema } from "../study/study.js";

export interface Remedy extends Cure {
  readonly factor: string;
  /** The cure of a limit that this one runs into, without which it does not help. */
  readonly companion?: Remedy;
}

type Suspect = Pick<Bottleneck, "cause" | "kind">;

/** What is worth trying where the evidence names no cause. */
const SUSPECTS: readonly Suspect[] = [
  { cause: "receiver-cpu" },
  { cause: "sender-cpu" },
  { cause: "flow-control", kind: "sender" },
  { cause: "socket-buffer", kind: "receiver" },
];

export function partsOf({ factor, level, where, line, companion }: Remedy): Remedy[] {
  return [{ factor, level, where, line }, ...(companion ? partsOf(companion) : [])];
}

export function levelsOf(remedies: readonly Remedy[]): Levels {
  return Object.fromEntries(remedies.flatMap(partsOf).map(({ factor, level }) => [factor, level]));
}

export function nameOf(remedy: Remedy): string {
  return partsOf(remedy)
    .map(({ factor, level }) => `${factor}=${level}`)
    .join(" + ");
}

/** The cures that factors declare for these verdicts, and that the cell can take. */
export function remediesFor(schema: Schema, settings: Levels, verdicts: readonly Bottleneck[]): Remedy[] {
  const known = verdicts.filter(({ cause }) => cause !== "unknown");
  const guessed: Suspect[] = 2 * known.length > verdicts.length ? [] : [...SUSPECTS];
  // The emulator shares the server's core, and what spares the one often spares the other.
  if (known.some(({ cause }) => cause === "emulator")) guessed.push({ cause: "sender-cpu" });
  const limits = [...known, ...guessed.map((each) => ({ ...each, reason: "", figures: {}, next: "" }))];
  const remedies = schema.factors
    .filter(({ only }) => only?.holds(settings) ?? true)
    .flatMap(({ name, cures }) =>
      limits.flatMap((limit) => cures?.(settings, limit) ?? []).map((cure) => ({ ...cure, factor: name })),
    )
    .filter(({ factor, level }) => settings[factor] !== level)
    .filter(({ factor, level }) => schema.unsupported({ ...settings, [factor]: level }) === undefined);
  return [...new Map(remedies.map((remedy) => [nameOf(remedy), remedy])).values()];
}
