import type { Disclosure } from "../results/run.js";
import type { Effect, Factor, Levels } from "../study/factor.js";
import { findCpuController, quotaFor, whyNoQuota } from "./cgroups.js";
import { Clocks } from "./clocks.js";
import { type CpuLimit, cpuLimitOf, ENDS, type End, parseCpuLimit } from "./cpu-limit.js";
import { isRoot } from "./local/namespaces.js";
import { placementOf } from "./placement.js";
import { type EndReading, judgeReadBack } from "./read-back.js";

/** A driver rounds a clock to its own steps. */
const CLOCK_TOLERANCE = 0.03;

function canonical(limit: CpuLimit): string {
  if (limit.kind === "none") return "full";
  return limit.kind === "quota" ? `${limit.percent}%` : `${limit.megahertz / 1000}GHz`;
}

function whyNoLimit(settings: Levels, end: End): string | undefined {
  const limit = cpuLimitOf(settings, end);
  const cores = placementOf(settings);
  if (limit.kind === "none" || typeof cores === "string") return undefined;
  if (limit.kind === "clock") {
    const others = cores[end === "sender" ? "receiver" : "sender"];
    const reason = new Clocks().whyNot(cores[end], others, limit.megahertz);
    return reason ?? (isRoot() ? undefined : "setting a clock needs root");
  }
  const mostPercent = 100 * cores[end].length;
  if (limit.percent > mostPercent)
    return `the ${end}'s CPUs give ${mostPercent}% at most, so a quota of ${limit.percent}% would limit nothing`;
  return isRoot() ? whyNoQuota(findCpuController()) : "a CPU quota needs root";
}

function quotaEffect(percent: number, { quota }: EndReading): Effect | undefined {
  if (quota === undefined) return undefined;
  const { quotaUs, periodUs, inside, outside, throttledPeriods, periods } = quota;
  if (quotaUs === null) return { holds: false, seen: "its cgroup had no quota" };
  return {
    holds: Math.abs((100 * quotaUs) / periodUs / percent - 1) < 0.01 && inside > 0 && outside === 0,
    seen: `${inside} of its ${inside + outside} processes had ${quotaUs} µs in every ${periodUs}, and ran out in ${throttledPeriods} of ${periods} periods`,
  };
}

function clockEffect(megahertz: number, { clocks }: EndReading): Effect | undefined {
  const all = clocks?.flatMap(({ leastMhz, mostMhz }) => [leastMhz, mostMhz]) ?? [];
  if (all.length === 0) return undefined;
  return {
    holds: all.every((each) => Math.abs(each / megahertz - 1) <= CLOCK_TOLERANCE),
    seen: `cpufreq held its CPUs between ${Math.min(...all)} and ${Math.max(...all)} MHz`,
  };
}

function cpuFactor(end: End): Factor<CpuLimit> {
  return {
    name: `${end}-cpu`,
    help: `slows the ${end}: a share of one core such as 50%, a clock such as 1.6GHz, or full; needs root`,
    defaults: [],
    parse: parseCpuLimit,
    canonical,
    label: (limit) => `${end} CPU ${canonical(limit).replace("GHz", " GHz")}`,
    unsupported: (settings) => whyNoLimit(settings, end),
    effect(settings, evidence) {
      const limit = cpuLimitOf(settings, end);
      if (limit.kind === "none") return undefined;
      return judgeReadBack(evidence, (saved) =>
        limit.kind === "quota"
          ? quotaEffect(limit.percent, saved[end])
          : clockEffect(limit.megahertz, saved[end]),
      );
    },
    cures(settings, { cause }) {
      const { kind } = cpuLimitOf(settings, end);
      if (cause !== `${end}-cpu` || kind === "none") return [];
      const program = end === "sender" ? "server" : "client";
      return [
        kind === "quota"
          ? { level: "full", where: `the ${program}'s systemd unit, in [Service]`, line: "CPUQuota=" }
          : {
              level: "full",
              where: `a root shell on the ${end}`,
              line: "for p in /sys/devices/system/cpu/cpufreq/policy*; do cat $p/cpuinfo_max_freq > $p/scaling_max_freq; done",
            },
      ];
    },
  };
}

export const cpuFactors: readonly Factor[] = ENDS.map(cpuFactor);

/** To be said before a run too. */
export function clockWarnings(settings: Levels): string[] {
  return ENDS.filter((end) => cpuLimitOf(settings, end).kind === "clock").map(
    (end) =>
      `${end}-cpu sets the clock of the ${end}'s CPUs for every program on this machine${end === "sender" ? ", the link's emulator included" : ""}. quicgap puts it back at the end, or at its next start if it is killed.`,
  );
}

export function discloseCpuLimits(settings: Levels): Disclosure {
  const standIns = ENDS.flatMap((end) => {
    const limit = cpuLimitOf(settings, end);
    if (limit.kind !== "quota") return [];
    const { periodUs } = quotaFor(limit.percent / 100);
    return `A quota of ${limit.percent}% of a core in every ${Math.round(periodUs / 1000)} ms stood in for a slower ${end}. It runs at full speed and then stalls for some milliseconds, as a slow core does not.`;
  });
  return { standIns, notes: clockWarnings(settings) };
}
