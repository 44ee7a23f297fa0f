import { InputError } from "../errors.js";
import type { Evidence } from "../results/evidence.js";
import type { Disclosure } from "../results/run.js";
import { type Effect, type Factor, type Levels, optionalSettingOf } from "../study/factor.js";
import { countFactor } from "../study/factor-kinds.js";
import { quoted } from "../study/quoted.js";
import { type CoreSplit, parseCpuList, splitCores, unitsOf, usableCores } from "./cores.js";
import { cpuLimitOf } from "./cpu-limit.js";
import { elsewhere } from "./elsewhere.js";
import { judgeReadBack } from "./read-back.js";

export type Placement = CoreSplit["cores"];
type Physical = readonly (readonly number[])[];
type Pin = "none" | readonly number[];

function ascending(cpus: readonly number[]): number[] {
  return [...new Set(cpus)].sort((a, b) => a - b);
}

function parsePin(text: string): Pin {
  if (/^\s*none\s*$/i.test(text)) return "none";
  const parts = text.trim().split("+");
  if (parts.every((part) => /^\d{1,4}(-\d{1,4})?$/.test(part) && parseCpuList(part).length > 0))
    return ascending(parseCpuList(parts.join(",")));
  throw new InputError(`${quoted(text)} names no CPUs`, "Write their numbers, as in 3, 2-3 or 1+3, or none.");
}

function canonicalPin(pin: Pin): string {
  return pin === "none" ? pin : pin.join("+");
}

function split(receiver: readonly number[], others: readonly number[]): Placement {
  return { receiver, sender: others, link: others, harness: others };
}

/** The CPUs of each account in this cell, or why the machine cannot give them. */
export function placementOf(settings: Levels, physical?: Physical): Placement | string {
  if (physical === undefined)
    return elsewhere()?.placementOf(settings) ?? placementOf(settings, usableCores());
  const count = optionalSettingOf(settings, receiverCoresFactor);
  const pin = optionalSettingOf(settings, receiverPinFactor);
  const [all, units] = [physical.flat(), unitsOf(physical)];
  const shareThem = "--receiver-pin none lets both ends use all";
  if (count !== undefined && pin !== undefined)
    return "receiver-cores and receiver-pin both choose the receiver's cores; give one of them";
  if (count !== undefined) {
    return count < units.length
      ? split(units.slice(-count).flat(), units.slice(0, -count).flat())
      : `the receiver can have ${units.length - 1} of this machine's ${units.length} cores, since the sender needs one; ${shareThem}`;
  }
  if (pin === undefined) return splitCores(physical).cores;
  if (pin === "none") return split(all, all);
  const missing = pin.find((cpu) => !all.includes(cpu));
  if (missing !== undefined)
    return `quicgap may not use CPU ${missing} here; it has ${ascending(all).join(", ")}`;
  // The other thread of a receiver's core stays idle, or the sender would slow it.
  const others = units.filter((threads) => !threads.some((cpu) => pin.includes(cpu))).flat();
  return others.length > 0 ? split(pin, others) : `that leaves the sender no core; ${shareThem}`;
}

function unsupported(settings: Levels): string | undefined {
  const placement = placementOf(settings);
  return typeof placement === "string" ? placement : undefined;
}

function effect(settings: Levels, evidence: Evidence): Effect {
  const placement = placementOf(settings);
  return judgeReadBack(evidence, ({ receiver, sender }) => {
    if (typeof placement === "string" || !receiver.cpus || !sender.cpus) return undefined;
    const same = (a: readonly number[], b: readonly number[]): boolean =>
      `${ascending(a)}` === `${ascending(b)}`;
    return {
      holds: same(receiver.cpus, placement.receiver) && same(sender.cpus, placement.sender),
      seen: `the receiver could run on CPU ${receiver.cpus.join("+")} and the sender on ${sender.cpus.join("+")}`,
    };
  });
}

/** Twice as many cores for the end that is short of them, as far as the other end can spare them. */
export function coreCures(
  settings: Levels,
  cause: string,
  physical: Physical = usableCores(),
): ReturnType<NonNullable<Factor["cures"]>> {
  const end = ({ "receiver-cpu": "receiver", "sender-cpu": "sender" } as const)[cause];
  const now = placementOf(settings, physical);
  if (end === undefined || typeof now === "string" || receiverPinFactor.name in settings) return [];
  if (cpuLimitOf(settings, end).kind === "quota") return [];
  const units = unitsOf(physical);
  const has = units.filter(([cpu = -1]) => now[end].includes(cpu)).length;
  const wanted = Math.min(2 * has, units.length - 1);
  if (wanted <= has) return [];
  const cpus = (end === "receiver" ? units.slice(-wanted) : units.slice(0, wanted)).flat();
  return [
    {
      level: String(end === "receiver" ? wanted : units.length - wanted),
      where: `before the command of the ${end === "receiver" ? "client" : "server"}, to give it ${wanted} cores`,
      line: `taskset --cpu-list ${ascending(cpus).join(",")}`,
    },
  ];
}

const receiverCoresFactor: Factor<number> = {
  ...countFactor({
    name: "receiver-cores",
    help: "how many physical cores the receiver has to itself; by default half, and four at most",
    defaults: [],
    min: 1,
    max: 1024,
    axisTitle: "receiver's cores",
  }),
  unsupported,
  effect,
  cures: (settings, { cause }) => coreCures(settings, cause),
};

const receiverPinFactor: Factor<Pin> = {
  name: "receiver-pin",
  help: "the receiver's CPUs by number, as in 3, 2-3 or 1+3; with none, all programs share all CPUs",
  defaults: [],
  parse: parsePin,
  canonical: canonicalPin,
  label: (pin) => (pin === "none" ? "no pinning" : `receiver on CPU ${canonicalPin(pin)}`),
  unsupported,
  effect,
};

export const placementFactors: readonly Factor[] = [receiverCoresFactor, receiverPinFactor];

export function disclosePlacement(settings: Levels): Disclosure {
  const name = placementFactors.find((factor) => factor.name in settings)?.name;
  const placement = placementOf(settings);
  if (name === undefined || typeof placement === "string") return {};
  const how =
    settings[name] === "none"
      ? "client, server, link and quicgap share all CPUs, and each end may be charged for kernel work of the other's"
      : `the receiver runs on CPU ${ascending(placement.receiver).join("+")} and all else on ${ascending(placement.sender).join("+")}`;
  return { notes: [`With ${name} ${settings[name]}, ${how}.`] };
}
