import type { Environment, RunHeader } from "../results/run.js";
import { nameOf } from "../study/cells.js";
import type { Level, Study } from "../study/study.js";
import { percent } from "./figures.js";
import { hardwareFacts } from "./hardware-facts.js";
import type { Outline } from "./outline.js";
import { counted, firstFew, whole } from "./prose.js";

const MOST_LEVELS = 24;

export type Fact = readonly [name: string, value: string];

export type Machine = Pick<RunHeader, "environment" | "startedAt">;

export function studyFacts({ study, titles, run, schema }: Outline): Fact[] {
  const describe = (key: string, level: Level): string => {
    const label = titles.bare(key, nameOf(level));
    if (typeof level === "string") return label;
    const facts = Object.entries(level.sets).flatMap(([name, value]) => {
      const shown = schema.factors.find((factor) => factor.name === name)?.files?.nameOf(value) ?? value;
      if (name === key && shown === level.name) return [];
      return `${name}=${shown === value ? value : titles.label(name, shown)}`;
    });
    if (level.members) facts.push(counted(level.members.files.length, level.members.key));
    return facts.length === 0 ? label : `${label} (${facts.join(", ")})`;
  };
  const factors = Object.entries(study.factors).map(
    ([key, levels]): Fact => [
      key === study.compare ? `${key} (compared)` : key,
      firstFew(
        levels.map((level) => describe(key, level)),
        MOST_LEVELS,
      ),
    ],
  );
  return [
    ["workload", study.workload],
    ...factors,
    ["rounds", roundsOf(study)],
    ["margin", percent(study.margin)],
    ["seed", String(run.header.seed)],
  ];
}

function roundsOf({ rounds, precision }: Study): string {
  return precision === undefined ? whole(rounds) : `until ±${percent(precision)}, at most ${whole(rounds)}`;
}

/** Where `machines` are listed apart, no one of them stands for the run. */
export function machineFacts({ environment, startedAt }: Machine, machines: readonly unknown[] = []): Fact[] {
  const own: Fact[] =
    machines.length > 1 ? [["machines", whole(machines.length)]] : environmentFacts(environment);
  return [...own, ["started", startedAt.replace(/T(\d\d:\d\d).*Z$/, " $1 UTC")]];
}

export function environmentFacts(environment: Environment): Fact[] {
  const { cores, fidelity } = environment;
  return [
    ...hardwareFacts(environment),
    ...Object.entries(cores)
      .filter(([, cpus]) => cpus.length > 0)
      .map(
        ([account, cpus]): Fact => [
          `${account} on`,
          `${cpus.length === 1 ? "core" : "cores"} ${cpus.join(", ")}`,
        ],
      ),
    ["fidelity", fidelity],
  ];
}
