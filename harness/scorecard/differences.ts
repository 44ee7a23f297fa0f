import { counted } from "../report/prose.js";
import type { RunHeader } from "../results/run.js";
import { environmentsOf } from "../shards/machines.js";
import { nameOf } from "../study/cells.js";
import type { Findings } from "./findings.js";

export interface Difference {
  readonly what: string;
  readonly published: string;
  readonly ours: string;
}

/** What a findings file may name beside a program. Each is asked of every run. */
const FACTS = new Map<string, (header: RunHeader) => string[]>([
  ["cpu", ({ environment }) => [environment.cpu]],
  ["kernel", ({ environment }) => [`Linux ${environment.kernel}`]],
  ["receiver-cores", ({ environment }) => [counted(environment.cores.receiver?.length ?? 0, "core")]],
  ["sender-cores", ({ environment }) => [counted(environment.cores.sender?.length ?? 0, "core")]],
  ["lab", ({ environment }) => [`namespaces of one machine, at ${environment.fidelity} fidelity`]],
  ["tuning", ({ study }) => (study.factors.tuning ?? []).map((level) => `${nameOf(level)} tuning`)],
]);

function versionsOf(program: string, { environment }: RunHeader): string[] {
  return Object.entries(environment.versions)
    .filter(([name]) => name.toLowerCase().startsWith(program.toLowerCase()))
    .map(([name, version]) => `${name} ${version}`);
}

function roundsOf(headers: readonly RunHeader[]): string[] {
  const rounds = headers.map(({ study }) => study.rounds);
  return [[...new Set([Math.min(...rounds), Math.max(...rounds)])].join(" to ")];
}

/** The source's hardware and software beside those of the runs. */
export function differencesOf({ setup }: Findings, headers: readonly RunHeader[]): Difference[] {
  return setup.map(({ what, published, ours }) => {
    const facts = [ours].flat().flatMap((name) => {
      if (name === "rounds") return roundsOf(headers);
      return headers
        .flatMap((header) => environmentsOf(header).map((environment) => ({ ...header, environment })))
        .flatMap((header) => FACTS.get(name)?.(header) ?? versionsOf(name, header));
    });
    return { what, published, ours: [...new Set(facts)].join(", ") || "not used" };
  });
}
