import { hardwareFacts } from "../report/hardware-facts.js";
import { groupBy } from "../report/selection.js";
import type { Environment, RunHeader } from "../results/run.js";
import { environmentsOf } from "../shards/machines.js";

const ABSENT = "none";

/** What differs between two runs besides their results, and so may explain a change in them. */
export function runDifferences(
  baseline: RunHeader,
  candidate: RunHeader,
): { what: string; baseline: string; candidate: string }[] {
  const before = circumstances(baseline);
  const after = circumstances(candidate);
  const namedBefore = namedLevels(baseline);
  // Cells are matched by their levels' names, which two studies may define differently.
  for (const [what, sets] of namedLevels(candidate)) {
    const earlier = namedBefore.get(what);
    if (earlier === undefined) continue;
    before.set(what, earlier);
    after.set(what, sets);
  }
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((what) => ({ what, baseline: before.get(what) ?? ABSENT, candidate: after.get(what) ?? ABSENT }))
    .filter((difference) => difference.baseline !== difference.candidate);
}

/** Where a run's machines differ, a fact has each of their values. */
function circumstances(header: RunHeader): Map<string, string> {
  const facts = environmentsOf(header).flatMap((environment) => [
    ...machineTraits(environment),
    ...Object.entries(environment.versions),
  ]);
  facts.push(
    ...Object.entries(header.ends ?? {}).map(([flag, value]): [string, string] => [`--${flag}`, value]),
  );
  return new Map(
    [...groupBy(facts, ([what]) => what)].map(([what, all]) => [
      what,
      [...new Set(all.map(([, value]) => value))].sort().join(" and "),
    ]),
  );
}

export function machineTraits(environment: Environment): Map<string, string> {
  return new Map([
    ["CPU", environment.cpu],
    ["kernel", environment.kernel],
    // Rounded, since the kernel's total moves by a few pages from one boot to the next.
    ["memory", `${(environment.memoryBytes / 2 ** 30).toFixed(1)} GiB`],
    ...(environment.hosts ? hardwareFacts({ ...environment, pathRttMs: undefined }) : []),
    ["fidelity", environment.fidelity],
    ["fidelity notes", environment.fidelityNotes.join(" ") || ABSENT],
    ...Object.entries(environment.cores).map(
      ([account, cpus]) => [`${account} cores`, cpus.join(",")] as const,
    ),
    ...Object.entries(environment.hosts ?? {}).map(
      ([end, { cpu, kernel, card }]) =>
        [`${end} host`, `${cpu}, Linux ${kernel}, ${card.driver ?? "unknown"} card`] as const,
    ),
  ]);
}

function namedLevels({ study }: RunHeader): Map<string, string> {
  const named = new Map<string, string>();
  for (const [factor, levels] of Object.entries(study.factors)) {
    for (const level of levels) {
      if (typeof level === "string") continue;
      const sets = Object.entries(level.sets).map(([name, value]) => `${name}=${value}`);
      named.set(`${factor} "${level.name}"`, sets.sort().join(", "));
    }
  }
  return named;
}
