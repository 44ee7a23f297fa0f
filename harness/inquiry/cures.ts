import type { Bottleneck } from "../bottleneck/cause.js";
import type { Cure, Levels } from "../study/factor.js";
import type { Schema } from "../study/study.js";

export interface Remedy extends Cure {
  readonly factor: string;
}

/** What is worth trying where the evidence names no cause. */
const SUSPECTS: readonly Pick<Bottleneck, "cause" | "kind">[] = [
  { cause: "receiver-cpu" },
  { cause: "sender-cpu" },
  { cause: "flow-control", kind: "sender" },
  { cause: "socket-buffer", kind: "receiver" },
];

export function nameOf({ factor, level }: Remedy): string {
  return `${factor}=${level}`;
}

/** The cures that factors declare for these verdicts, and that the cell can take. */
export function remediesFor(schema: Schema, settings: Levels, verdicts: readonly Bottleneck[]): Remedy[] {
  const known = verdicts.filter(({ cause }) => cause !== "unknown");
  const guessed = 2 * known.length > verdicts.length ? [] : SUSPECTS;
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
