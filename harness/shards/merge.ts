import { InputError } from "../errors.js";
import { groupBy } from "../report/selection.js";
import type { Environment, MachineRecord, Run, RunHeader, Setup } from "../results/run.js";
import type { Trial } from "../results/trial.js";
import type { Job } from "../run/job.js";
import { blockNamer } from "./blocks.js";
import { type Facts, labFacts, requireAgreement, studyFacts } from "./differences.js";
import { machinesOf } from "./machines.js";
import type { Share } from "./shard.js";

/** A shard, or an earlier merge of shards. */
export interface Source extends Run {
  readonly dir: string;
  /** What messages call it. */
  readonly name: string;
}

export interface Merged extends Run {
  /** By trial id, the sources that hold that very execution of it. Any of them may have its evidence. */
  readonly origins: ReadonlyMap<string, readonly Source[]>;
  /** Trials that were left out, since another execution of their block was taken. Mere copies are not counted. */
  readonly repeatedCount: number;
}

function sharesOf({ header: { share, merged = [] } }: Run): readonly Share[] {
  return share ? [share] : merged;
}

export function requireMergeable(sources: readonly Source[]): void {
  const whole = sources.find((source) => sharesOf(source).length === 0);
  if (whole) {
    throw new InputError(
      `${whole.name} is a whole run, and no shard`,
      "`merge` joins runs that were started with --shard. `quicgap compare` sets two whole runs side by side.",
    );
  }
  const stated = (factsOf: (source: Source) => Facts) =>
    sources.map((source) => ({ name: source.name, facts: factsOf(source) }));
  requireAgreement(
    stated(({ header }) => studyFacts(header)),
    "are shards of different studies",
    "Give every shard the same flags and files.",
  );
  requireAgreement(
    stated((source) => new Map([["shards", String(sharesOf(source)[0]?.count)]])),
    "split the study differently",
    "Give every shard the same N in --shard I/N.",
  );
  requireAgreement(
    stated(({ header }) => labFacts(header.ends)),
    "ran in different kinds of lab",
    "`quicgap compare` sets runs of two labs side by side.",
  );
  requireAgreement(
    sources.flatMap((source) =>
      [source.header, ...machinesOf([source])].map(({ environment }) => ({
        name: source.name,
        facts: new Map(Object.entries(environment.versions)),
      })),
    ),
    "ran different versions of the programs",
    "Run every shard with one quicgap and one toolbox: `quicgap setup --export` and `--import` pass it on.",
  );
}

function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

function byStart(a: Trial, b: Trial): number {
  return compareText(a.startedAt, b.startedAt) || compareText(a.id, b.id);
}

/** The fullest, then the one on the fewest machines, then the earliest. Results play no part, or they would be picked. */
function byMerit(a: readonly Trial[], b: readonly Trial[]): number {
  const machineCount = (trials: readonly Trial[]): number =>
    new Set(trials.map(({ machine }) => machine)).size;
  const starts = (trials: readonly Trial[]): string =>
    trials
      .map(({ startedAt, machine }) => startedAt + machine)
      .sort()
      .join();
  return b.length - a.length || machineCount(a) - machineCount(b) || compareText(starts(a), starts(b));
}

/** The same for a trial and its copies, and another for each time that it ran. */
function executionOf({ id, startedAt, machine }: Trial): string {
  return id + startedAt + machine;
}

function distinct<T>(items: readonly T[], keyOf: (item: T) => unknown = (item) => JSON.stringify(item)): T[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first as T);
}

function joinedSetup(setups: readonly Setup[]): Setup {
  const standIns = distinct(setups.flatMap((setup) => setup.standIns ?? []));
  return {
    tuning: distinct(setups.flatMap(({ tuning }) => tuning)),
    notes: distinct(setups.flatMap(({ notes }) => notes)),
    unequal: distinct(setups.flatMap(({ unequal }) => unequal)),
    ...(standIns.length > 0 && { standIns }),
  };
}

/** The first machine's, with the least fidelity of any. */
function joinedEnvironment(machines: readonly MachineRecord[], fallback: Environment): Environment {
  const all = machines.length === 0 ? [fallback] : machines.map(({ environment }) => environment);
  return {
    ...(all[0] as Environment),
    fidelity: all.some(({ fidelity }) => fidelity === "reduced") ? "reduced" : "full",
    fidelityNotes: distinct(all.flatMap(({ fidelityNotes }) => fidelityNotes)),
  };
}

function joinedHeader(sources: readonly Source[], trials: readonly Trial[]): RunHeader {
  const headers = sources.map(({ header }) => header);
  const { share: _, ...first } = headers[0] as RunHeader;
  const used = new Set(trials.map(({ machine }) => machine));
  const machines = distinct(
    headers.flatMap((header) => header.machines ?? []).filter(({ id }) => used.has(id)),
    ({ id }) => id,
  );
  return {
    ...first,
    startedAt: headers.map(({ startedAt }) => startedAt).sort()[0] as string,
    environment: joinedEnvironment(machines, first.environment),
    setup: joinedSetup(headers.map(({ setup }) => setup)),
    merged: distinct(sources.flatMap(sharesOf), ({ index }) => index).sort((a, b) => a.index - b.index),
    machines,
  };
}

/** Each block comes whole from one source, so no pair is made of two executions. The sources are mergeable. */
export function mergeRuns(given: readonly Source[], job: Job): Merged {
  const firstIndex = (source: Source): number => sharesOf(source)[0]?.index ?? 0;
  const sources = given.toSorted(
    (a, b) => firstIndex(a) - firstIndex(b) || compareText(a.header.startedAt, b.header.startedAt),
  );
  const nameOf = blockNamer(job);
  const executions = sources.flatMap((source) =>
    [...groupBy(source.trials, nameOf)].map(([block, trials]) => ({ block, trials })),
  );
  const chosen = [...groupBy(executions, ({ block }) => block).values()].flatMap((rivals) =>
    rivals.toSorted((a, b) => byMerit(a.trials, b.trials)).slice(0, 1),
  );
  const trials = chosen.flatMap((execution) => execution.trials).sort(byStart);
  const holders = groupBy(
    sources.flatMap((source) => source.trials.map((trial) => ({ source, trial }))),
    ({ trial }) => executionOf(trial),
  );
  const holdersOf = (trial: Trial): Source[] =>
    (holders.get(executionOf(trial)) ?? []).map(({ source }) => source);
  return {
    header: joinedHeader(sources, trials),
    trials,
    origins: new Map(trials.map((trial) => [trial.id, holdersOf(trial)])),
    repeatedCount: holders.size - trials.length,
  };
}
