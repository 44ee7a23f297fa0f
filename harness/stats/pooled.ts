import type { Metric } from "../study/metric.js";
import type { Pool } from "../study/pools.js";
import { type Effect, effectOfPairs, pairedEffect } from "./effect.js";
import { type Observations, pairedSamples, type Sample } from "./observations.js";
import { type Scale, scaleFor } from "./scale.js";
import { average, meanOf } from "./student.js";

/** One file of a folder, with each side's values. */
export interface MemberSamples {
  readonly name: string;
  readonly baseline: Sample;
  readonly candidate: Sample;
}

export function pairedMembers(
  { pairs, memberKey = "" }: Pool,
  metric: Metric,
  seen: Observations,
): MemberSamples[] {
  return pairs.map((pair) => {
    const [baseline, candidate] = pairedSamples(
      seen.of(pair.baseline.factors),
      seen.of(pair.candidate.factors),
      metric.name,
    );
    return { name: pair.factors[memberKey] ?? "", baseline, candidate };
  });
}

function measured(members: readonly MemberSamples[]): MemberSamples[] {
  return members.filter(
    ({ baseline, candidate }) => baseline.values.length > 0 && candidate.values.length > 0,
  );
}

/**
 * Each file counts once, however many rounds it has. Rounds of one trace are no independent draws from the links
 * that the group stands for, and counting them as such would make the interval far too narrow.
 */
export function pooledEffect(metric: Metric, all: readonly MemberSamples[]): Effect {
  const members = measured(all);
  const scale = scaleFor(
    metric,
    ...members.flatMap(({ baseline, candidate }) => [baseline.values, candidate.values]),
  );
  const means = (side: "baseline" | "candidate"): number[] =>
    members.map((member) => average(member[side].values.map(scale.to)));
  return {
    ...effectOfPairs(scale, means("baseline"), means("candidate"), []),
    members: { measured: members.map(({ name }) => name), total: all.length },
  };
}

export function effectOfPool(metric: Metric, pool: Pool, members: readonly MemberSamples[]): Effect {
  const [only] = members;
  return pool.memberKey === undefined && only
    ? pairedEffect(metric, only.baseline, only.candidate)
    : pooledEffect(metric, members);
}

/** The part of a pooled effect's squared standard error that more rounds would remove. */
export function varianceFromRounds(scale: Scale, paired: readonly MemberSamples[]): number {
  const members = measured(paired);
  const variances = members.map(({ baseline, candidate }) => {
    const effects = candidate.values.map(
      (value, index) => scale.to(value) - scale.to(baseline.values[index] as number),
    );
    return effects.length < 2 ? 0 : meanOf(effects).standardError ** 2;
  });
  return average(variances) / members.length;
}
