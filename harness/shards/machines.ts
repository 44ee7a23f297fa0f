import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import { groupBy } from "../report/selection.js";
import type { Ends, Environment, MachineRecord, Run, RunHeader } from "../results/run.js";

/** Tells apart two machines of one name. */
const MACHINE_ID = "/etc/machine-id";

/** With another kernel, other cores or other ends, it counts as another machine. */
export function thisMachine(environment: Environment, ends: Ends | undefined): MachineRecord {
  const host = hostname();
  const { cpu, kernel, cores, fidelity, versions } = environment;
  const installation = existsSync(MACHINE_ID) ? readFileSync(MACHINE_ID, "utf8") : "";
  const facts = JSON.stringify([host, installation, ends, cpu, kernel, cores, fidelity, versions]);
  const id = createHash("sha256").update(facts).digest("hex").slice(0, 8);
  return { id, host, environment, ...(ends && { ends }) };
}

export function environmentsOf({ environment, machines = [] }: RunHeader): Environment[] {
  return machines.length === 0 ? [environment] : machines.map((machine) => machine.environment);
}

export interface MachineUse extends MachineRecord {
  readonly trialCount: number;
}

/** The machines that ran a trial of these runs. None, unless they are shards or merged from shards. */
export function machinesOf(runs: readonly Run[]): MachineUse[] {
  const trials = groupBy(
    runs.flatMap((run) => run.trials),
    ({ machine }) => machine,
  );
  const records = new Map(runs.flatMap(({ header }) => header.machines ?? []).map((each) => [each.id, each]));
  return [...records.values()].flatMap((record) => {
    const trialCount = trials.get(record.id)?.length;
    return trialCount === undefined ? [] : [{ ...record, trialCount }];
  });
}
