import { MachineError } from "../errors.js";
import { writeHeader } from "../results/folder.js";
import type { Environment, RunHeader } from "../results/run.js";
import { differencesBetween } from "../shards/differences.js";
import { thisMachine } from "../shards/machines.js";

function requireSameVersions(then: Environment, now: Environment): void {
  const stated = (name: string, { versions }: Environment) => ({
    name,
    facts: new Map(Object.entries(versions)),
  });
  const differences = differencesBetween(stated("the shard", then), stated("this toolbox", now));
  if (differences.length === 0) return;
  throw new MachineError(
    "the shard began with other versions of the programs, and could not be merged if it went on with these",
    ...differences,
    "Use the toolbox that it began with: `quicgap setup --export` and `--import` pass it on.",
  );
}

/** Adds this machine to a run that lists its machines, and gives the id for its trials. */
export function enrol(runDir: string, header: RunHeader, environment: Environment): string | undefined {
  if (header.machines === undefined) return undefined;
  if (header.share) requireSameVersions(header.environment, environment);
  const machine = thisMachine(environment, header.ends);
  if (!header.machines.some(({ id }) => id === machine.id))
    writeHeader(runDir, { ...header, machines: [...header.machines, machine] });
  return machine.id;
}
