import { counted } from "../report/prose.js";
import type { Environment, RunHeader } from "../results/run.js";
import { environmentsOf } from "../shards/machines.js";
import { nameOf } from "../study/cells.js";
import type { Findings } from "./findings.js";

export interface Difference {
  readonly what: string;
  readonly published: string;
  readonly ours: string;
}

/** On real hosts each value says whose it is, since a row may be about either end. */
function ofHosts(environment: Environment, read: (host: Pick<Environment, "cpu" | "kernel">) => string) {
  const { hosts } = environment;
  return hosts
    ? Object.entries(hosts).map(([end, host]) => `${read(host)} at the ${end}`)
    : [read(environment)];
}

function coresAt(end: "sender" | "receiver", { cores }: Environment): string {
  const count = cores[end]?.length;
  return count ? counted(count, "core") : `a ${end} of unknown hardware`;
}

function labOf({ ends, environment: { hosts, fidelity } }: RunHeader): string {
  const local = ends?.sender === "vm" ? "a virtual machine and namespaces" : "namespaces";
  if (hosts === undefined) return `${local} of one machine, at ${fidelity} fidelity`;
  return `a real network, ${ends?.shape ? "shaped" : "as it is"}, at ${fidelity} fidelity`;
}

/** What a findings file may name beside a program. Each is asked of every run. */
const FACTS = new Map<string, (header: RunHeader) => string[]>([
  ["cpu", ({ environment }) => ofHosts(environment, ({ cpu }) => cpu)],
  ["kernel", ({ environment }) => ofHosts(environment, ({ kernel }) => `Linux ${kernel}`)],
  ["receiver-cores", ({ environment }) => [coresAt("receiver", environment)]],
  ["sender-cores", ({ environment }) => [coresAt("sender", environment)]],
  ["lab", (header) => [labOf(header)]],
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
