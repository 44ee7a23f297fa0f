import type { Cell } from "../study/factor.js";
import type { Metric } from "../study/metric.js";
import { levelLabel } from "../study/naming.js";
import type { Pool } from "../study/pools.js";
import type { Schema } from "../study/study.js";
import type { Contest } from "./comparison.js";
import { unlikePairs } from "./mismatch.js";
import { type Observations, type Rounds, sampleOf, tally } from "./observations.js";
import { effectOfPool, pairedMembers } from "./pooled.js";

/** Has an effect for each of `metrics` that either side measured, or that is `listed`. */
export function contestOf(
  pool: Pool,
  compare: string,
  metrics: readonly Metric[],
  listed: readonly string[],
  schema: Schema,
  seen: Observations,
): Contest {
  const { factors, pairs, memberKey } = pool;
  const [pair] = pairs;
  const baseline = pairs.map((each) => seen.of(each.baseline.factors));
  const candidate = pairs.map((each) => seen.of(each.candidate.factors));
  const sameLevel = pair.baseline.factors[compare] === pair.candidate.factors[compare];
  const side = (cell: Cell, cells: readonly Rounds[], role: string): Contest["baseline"] => {
    const level = cell.factors[compare] ?? "";
    const label = sameLevel ? `the ${role}` : levelLabel(schema, compare, level);
    return { level, label, ...tally(cells) };
  };
  const effects = metrics.flatMap((metric) => {
    const effect = effectOfPool(metric, pool, pairedMembers(pool, metric, seen));
    // A listed metric appears even without data, so that a gate sees the hole.
    const worthListing =
      effect.n > 0 ||
      listed.includes(metric.name) ||
      [...baseline, ...candidate].some((trials) => sampleOf(trials, metric.name).values.length > 0);
    return worthListing ? [{ metric, effect }] : [];
  });
  return {
    factors,
    baseline: side(pair.baseline, baseline, "baseline"),
    candidate: side(pair.candidate, candidate, "candidate"),
    ...(memberKey !== undefined && { unit: memberKey }),
    places: ["pair"],
    unlike: schema.metrics
      .filter(({ sameInPair }) => sameInPair)
      .flatMap((metric) => unlikePairs(metric, pairedMembers(pool, metric, seen), memberKey) ?? []),
    effects,
  };
}
