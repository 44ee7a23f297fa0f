import type { MachineLoad } from "../lab.js";
import { shareCores } from "./cores.js";
import { whereabouts } from "./facts.js";
import type { Machines } from "./machines.js";

/** The load of one or two machines as that of the lab. Process ids are told apart by their end. */
export async function readMachineLoads({ sender, receiver, all }: Machines): Promise<MachineLoad> {
  const asked = receiver && shareCores(sender.facts, receiver.facts) ? [receiver] : all;
  const parts = [...all.map(({ facts }) => facts), { whereabouts: whereabouts(), pid: process.pid }];
  const loads = await Promise.all(
    asked.map(async ({ end, agent, facts }) => {
      const beside = parts.filter((part) => part.whereabouts.kernel === facts.whereabouts.kernel);
      return {
        end,
        ...(await agent.call(
          "machineLoad",
          beside.map(({ pid }) => pid),
        )),
      };
    }),
  );
  const strangers = loads.flatMap(({ end, strangers }) =>
    Object.entries(strangers).map(([pid, each]) => [
      `${end} ${pid}`,
      { ...each, parent: `${end} ${each.parent}` },
    ]),
  );
  return {
    timeMs: loads.at(-1)?.timeMs ?? 0,
    cores: loads.at(-1)?.cores ?? {},
    senderCores: loads[0]?.cores,
    strangers: Object.fromEntries(strangers),
  };
}
