import type { Metric } from "../study/metric.js";
import type { Plan } from "../study/plan.js";
import type { Schema, Study } from "../study/study.js";
import { type Survey, surveysOf } from "../study/surveys.js";
import { type Contest, judge } from "./comparison.js";
import { contestOf } from "./contest.js";
import { distributionOf } from "./distribution.js";
import { alphaOf, type Effect } from "./effect.js";
import { unlikePairs } from "./mismatch.js";
import type { Observations, Sample } from "./observations.js";
import { pairedMembers, pooledEffect } from "./pooled.js";
import type { Comparison, Spread } from "./summary.js";

/** A survey's subjects in one metric. */
interface Family {
  readonly names: readonly string[];
  readonly metric: Metric;
  readonly own: readonly Contest[];
  readonly pooled: Contest;
}

/** How the gap is spread over the levels of `schema.across`, for each survey and metric. */
export function spreadsOf(study: Study, plan: Plan, schema: Schema, seen: Observations): Spread[] {
  const { across } = schema;
  if (across === undefined) return [];
  const unit = across.factor;
  const listed = [...new Set([...study.metric, ...across.metrics])];
  const metrics = listed.flatMap((name) => schema.metrics.find((metric) => metric.name === name) ?? []);
  const families = surveysOf(study, plan, schema).flatMap((survey) =>
    metrics.map((metric): Family => {
      const own = survey.subjects.map(({ pool }) =>
        contestOf(pool, plan.compare, [metric], listed, schema, seen),
      );
      const pooled = pooledContest(survey, own, metric, unit, schema, seen);
      return { names: survey.subjects.map(({ name }) => name), metric, own, pooled };
    }),
  );
  const rules = { margin: study.margin, metric: study.metric, alpha: alphaOf(study) };
  const pooled = judge(
    families.map((family) => family.pooled),
    rules,
  );
  return families.map(({ names, metric, own }, index) => {
    const all = pooled[index] as Comparison;
    const members = judge(own, { ...rules, metric: [metric.name] }).map((comparison, place) => ({
      name: names[place] as string,
      ...comparison,
    }));
    const ratios = members.flatMap(({ ratio }) => ratio ?? []);
    const { factors, baseline, candidate } = all;
    const distribution = distributionOf(ratios, rules.alpha);
    return { factors, metric: metric.name, baseline, candidate, unit, distribution, pooled: all, members };
  });
}

function sampleOfMean(mean: Effect["baselineMean"] | undefined): Sample {
  return { rounds: [], values: mean === null || mean === undefined ? [] : [mean] };
}

function pooledContest(
  { factors, subjects }: Survey,
  own: readonly Contest[],
  metric: Metric,
  unit: string,
  schema: Schema,
  seen: Observations,
): Contest {
  const side = (role: "baseline" | "candidate"): Contest["baseline"] =>
    own
      .map((contest) => contest[role])
      .reduce((sum, each) => ({
        level: sum.level,
        label: sum.label,
        trials: sum.trials + each.trials,
        failed: sum.failed + each.failed,
      }));
  const means = subjects.map(({ name }, index) => {
    const effect = own[index]?.effects[0]?.effect;
    return {
      name,
      baseline: sampleOfMean(effect?.baselineMean),
      candidate: sampleOfMean(effect?.candidateMean),
    };
  });
  const unlike = schema.metrics
    .filter(({ sameInPair }) => sameInPair)
    .flatMap((same) => {
      const samples = subjects.flatMap(({ name, pool }) =>
        pairedMembers(pool, same, seen).map((member) => ({ ...member, name })),
      );
      return unlikePairs(same, samples, unit) ?? [];
    });
  return {
    factors,
    baseline: side("baseline"),
    candidate: side("candidate"),
    unit,
    places: ["pair"],
    unlike,
    effects: [{ metric, effect: pooledEffect(metric, means) }],
  };
}
