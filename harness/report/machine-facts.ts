import type { MachineUse } from "../shards/machines.js";
import { counted } from "./prose.js";
import { environmentFacts, type Fact } from "./setup-facts.js";

/** For each machine of a shard or a merged run: its name, and what it is and ran. */
export function machineList(machines: readonly MachineUse[]): Fact[] {
  return machines.map(({ id, host, environment, ends = {}, trialCount }) => {
    const facts = [...environmentFacts(environment), ...Object.entries(ends)];
    return [
      `${host} (${id})`,
      [counted(trialCount, "trial"), ...facts.map(([name, value]) => `${name} ${value}`)].join("; "),
    ];
  });
}

export function machineSentences(machines: readonly MachineUse[]): string[] {
  return machineList(machines).map((fact) => fact.join(": "));
}
