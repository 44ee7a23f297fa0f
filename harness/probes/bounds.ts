import { isDisturbed } from "../bottleneck/lab-rules.js";
import type { Bounds, CoreUse, End } from "../bottleneck/signs.js";
import { cpuShareOf } from "../lab/cpu-limit.js";
import type { MachineLoad } from "../lab/lab.js";
import { carriageOf } from "../lab/protocol.js";
import { evidenceFile } from "../results/evidence.js";
import { sum } from "../trial/reading.js";
import { isTunnelled } from "../tunnel/factors.js";
import type { Probe } from "./probe.js";

export interface BoundsEvidence extends Bounds {
  /** The busiest of the processes that `strangerMs` is of. */
  readonly strangers: readonly (readonly [name: string, cpuMs: number])[];
}

export const boundsFile = evidenceFile<BoundsEvidence>("bounds.json");

export const DISTURBED =
  "Other work on this machine, or on its hypervisor, took part of the lab's cores. bounds.json in the trial's evidence names it. Leave the machine idle.";

const NAMED_STRANGERS = 3;

export function strangersBetween(
  before: MachineLoad,
  after: MachineLoad,
): Pick<BoundsEvidence, "strangerMs" | "strangers"> {
  const grownMs = new Map(Object.entries(after.strangers).map(([pid, { cpuMs }]) => [pid, cpuMs]));
  // A process that ends hands all its time to its parent, also what it used before the trial.
  const heirOf = (pid: string): string => {
    const parent = before.strangers[pid]?.parent;
    return pid in after.strangers || parent === undefined ? pid : heirOf(parent);
  };
  for (const [pid, { cpuMs }] of Object.entries(before.strangers))
    grownMs.set(heirOf(pid), (grownMs.get(heirOf(pid)) ?? 0) - cpuMs);
  const grown = [...grownMs]
    .filter(([, cpuMs]) => cpuMs > 0)
    .map(([pid, cpuMs]) => [after.strangers[pid]?.name ?? pid, cpuMs] as const);
  return {
    // An orphan's time goes to another process than its parent, which only the sum makes up for.
    strangerMs: Math.max(0, sum([...grownMs.values()])),
    strangers: grown.sort((a, b) => b[1] - a[1]).slice(0, NAMED_STRANGERS),
  };
}

/** Saves what the cell's settings allow and what else ran on its cores, for the verdict. */
export const boundsProbe: Probe = {
  name: "bounds",
  shareable: ["bounds.json"],
  metrics: [],
  async watch({ lab, link: live, settings, evidence, limits }) {
    let before: MachineLoad;
    return {
      async open() {
        before = await lab.machineLoad();
      },
      async close() {
        // Listing the processes takes milliseconds, which the other probes' counters should not wait for.
        await new Promise((resolve) => setImmediate(resolve));
        const after = await lab.machineLoad();
        const useOf = (end: End): CoreUse => {
          const [earlier, later] = [before, after].map(
            (load) => (end === "sender" && load.senderCores) || load.cores,
          );
          const grown = (time: "idleMs" | "stolenMs"): number =>
            sum(lab.cores[end].map((cpu) => (later?.[cpu]?.[time] ?? 0) - (earlier?.[cpu]?.[time] ?? 0)));
          const share = cpuShareOf(settings, end);
          return {
            count: lab.cores[end].length,
            share,
            idleMs: grown("idleMs"),
            stolenMs: grown("stolenMs"),
          };
        };
        const { link } = live.plan;
        boundsFile.save(evidence, {
          isQuic: carriageOf(settings) === "h3",
          rttMs: link.rttMs ?? live.plan.stretches[0]?.rttMs ?? 0,
          uplinkBps: link.uplinkBps,
          hasBlackHole: !isTunnelled(settings) && (link.pathMtu ?? link.mtu) < link.mtu,
          limits,
          elapsedMs: Math.round(after.timeMs - before.timeMs),
          cores: { sender: useOf("sender"), receiver: useOf("receiver") },
          ...strangersBetween(before, after),
        });
      },
    };
  },
  read(evidence) {
    const bounds = boundsFile.read(evidence);
    return bounds && { values: {}, warnings: isDisturbed(bounds) ? [DISTURBED] : [], signs: { bounds } };
  },
};
