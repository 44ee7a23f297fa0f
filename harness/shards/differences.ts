import { InputError } from "../errors.js";
import { shortened } from "../report/prose.js";
import type { Ends, RunHeader } from "../results/run.js";
import { nameOf } from "../study/cells.js";
import { inputNameOf } from "../study/input-factor.js";
import { cellKey } from "../study/plan.js";
import { recordLabel } from "../traces/record.js";

const MOST_NAMED = 8;
const LONGEST_VALUE = 160;

/** Things that have to agree, each as its name and its value. */
export type Facts = ReadonlyMap<string, string>;

export interface Stated {
  /** What messages call it. */
  readonly name: string;
  readonly facts: Facts;
}

/** Files come first, since a level and the seed follow from their hashes. A title changes no figure. */
export function studyFacts({
  study: { title: _, workload, factors, seed, ...options },
  traces = [],
  inputs = [],
  unsupported = [],
}: Pick<RunHeader, "study" | "traces" | "inputs" | "unsupported">): Facts {
  const named = Object.entries(factors).flatMap(([key, levels]) =>
    levels.flatMap((level) =>
      typeof level === "string"
        ? []
        : [[`${key} ${level.name}`, JSON.stringify([level.sets, level.members])]],
    ),
  );
  const facts = new Map<string, string>();
  for (const [name = "", value = ""] of [
    ["workload", workload],
    ...traces.map((trace) => [`the trace ${recordLabel(trace)}`, `SHA-256 ${trace.sha256}`]),
    ...inputs.map(({ path, sha256 }) => [`the file ${inputNameOf(path)}`, `SHA-256 ${sha256}`]),
    ...Object.entries(factors).map(([key, levels]) => [key, levels.map(nameOf).join()]),
    ...named,
    ...Object.entries(options).map(([name, value]) => [name, String(value)]),
    ...unsupported.map(({ settings }) => [`the cell ${cellKey(settings)}`, "unsupported"]),
    ["seed", String(seed)],
  ]) {
    facts.set(name, facts.has(name) ? `${facts.get(name)}; ${value}` : value);
  }
  return facts;
}

/** Flags that name something of one shard's own hosts or disk. The files' hashes are among the versions. */
const OWN_NAMES = ["shape", "receiver-h3", "vm-image", "vm-initrd", "vm-disk"];
/** Flags that change no figure. */
const IMMATERIAL = ["sender-address", "receiver-address", "vm-timeout"];

/** Each shard may have hosts of its own, but not another kind of lab. */
export function labFacts(ends: Ends = {}): Facts {
  return new Map(
    Object.entries(ends)
      .filter(([flag]) => !IMMATERIAL.includes(flag))
      .map(([flag, value]) => {
        if (flag === "sender" || flag === "receiver") return [`--${flag}`, value.replace(/:.*/s, "")];
        return [`--${flag}`, OWN_NAMES.includes(flag) ? "given" : value];
      }),
  );
}

/** "rounds: 5 in a, 3 in b", for each fact that differs. */
export function differencesBetween(one: Stated, other: Stated): string[] {
  const side = ({ name, facts }: Stated, what: string): string =>
    `${shortened(facts.get(what) || "none", LONGEST_VALUE)} in ${name}`;
  return [...new Set([...one.facts.keys(), ...other.facts.keys()])]
    .filter((what) => one.facts.get(what) !== other.facts.get(what))
    .map((what) => `${what}: ${side(one, what)}, ${side(other, what)}`.replace(/\p{Cc}/gu, " "));
}

/** `problem` completes "A and B ...". */
export function requireAgreement([first, ...rest]: readonly Stated[], problem: string, cure: string): void {
  for (const other of rest) {
    const differences = differencesBetween(first as Stated, other);
    if (differences.length === 0) continue;
    const more = differences.length - MOST_NAMED;
    throw new InputError(
      `${first?.name} and ${other.name} ${problem}`,
      ...differences.slice(0, MOST_NAMED),
      ...(more > 0 ? [`and ${more} more`] : []),
      cure,
    );
  }
}
